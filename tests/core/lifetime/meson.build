test_sources += files(
  'accessor_test.cpp',
  'association_test.cpp',
  'counting_test.cpp',
  'pool_test.cpp',
  'tagged_pointer_test.cpp',
  'teardown_test.cpp',
  'weak_test.cpp',
)
