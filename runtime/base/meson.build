runtime_sources += files(
  'errors.cpp',
  'lock.cpp',
  'lock_roster.cpp',
  'module_use.cpp',
  'spelling.cpp',
)
