test_sources += files(
  'reflection_test.cpp',
  'values_test.cpp',
)
