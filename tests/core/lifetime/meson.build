test_sources += files(
  'accessor_test.cpp',
  'association_test.cpp',
  'counting_test.cpp',
  'pool_test.cpp',
  'tagged_pointer_test.cpp',
  'teardown_test.cpp',
  'weak_test.cpp',
)

sole_writer_tests = executable('sole_writer_tests', 'sole_writer_test.cpp',
  cpp_args: test_args,
  include_directories: test_includes,
  link_whole: test_support,
  dependencies: [catch2_dep, miniobjc_dep],
)
test('handing a class over', sole_writer_tests, suite: ['unit', 'soak'], timeout: 600)
test('counting with atomics alone', sole_writer_tests,
  env: {'MINIOBJC_ATOMIC_COUNTS': 'YES'},
  suite: 'unit',
  timeout: 600,
)
