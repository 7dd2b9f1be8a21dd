core_sources += files(
  'accessors.cpp',
  'associations.cpp',
  'autorelease_pool.cpp',
  'change_class.cpp',
  'construction.cpp',
  'instance_memory.cpp',
  'nested_teardown.cpp',
  'retain_release.cpp',
  'root_class.cpp',
  'tagged_pointer.cpp',
  'teardown.cpp',
  'weak.cpp',
)
