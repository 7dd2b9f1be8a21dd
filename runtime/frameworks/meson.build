clang_sources += files(
  'Foundation/format.cpp',
  'Foundation/foundation_classes.cpp',
  'Foundation/foundation_functions.cpp',
  'Foundation/ns_exception.cpp',
)
