core_sources += files(
  'copies.cpp',
  'errors.cpp',
  'lock.cpp',
  'lock_roster.cpp',
  'spelling.cpp',
)
