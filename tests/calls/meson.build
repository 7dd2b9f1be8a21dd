test_sources += files(
  'invocation_test.cpp',
  'mistakes_test.cpp',
  'reflection_test.cpp',
  'values_test.cpp',
)
