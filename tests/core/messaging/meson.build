test_sources += files(
  'lookup_test.cpp',
  'message_test.cpp',
)
