test_sources += files(
  'reports_test.cpp',
  'trace_test.cpp',
)
