test_sources += files(
  'invocation_test.cpp',
  'reflection_test.cpp',
)
