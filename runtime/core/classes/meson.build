core_sources += files(
  'class_disposal.cpp',
  'class_pair.cpp',
  'fresh_memory.cpp',
  'ivar.cpp',
  'method.cpp',
  'method_api.cpp',
  'property.cpp',
  'protocol.cpp',
  'registry.cpp',
  'selector.cpp',
)
