test_sources += files(
  'invocation_test.cpp',
  'mistakes_test.cpp',
)
