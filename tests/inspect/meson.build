test_sources += files(
  'trace_test.cpp',
)
