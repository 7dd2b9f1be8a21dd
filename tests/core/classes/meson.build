test_sources += files(
  'class_test.cpp',
  'member_test.cpp',
)
