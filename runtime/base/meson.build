runtime_sources += files(
  'errors.cpp',
  'lock.cpp',
  'module_use.cpp',
  'spelling.cpp',
)
