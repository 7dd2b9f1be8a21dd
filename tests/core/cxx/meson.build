test_sources += files(
  'association_key_test.cpp',
  'construction_test.cpp',
  'definition_test.cpp',
  'extension_test.cpp',
  'host_rules_test.cpp',
  'mistakes_test.cpp',
  'ownership_test.cpp',
  'send_test.cpp',
)
