test_sources += files(
  'message_test.cpp',
)
