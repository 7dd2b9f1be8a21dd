test_sources += files(
  'collection_test.cpp',
  'scalar_test.cpp',
)
