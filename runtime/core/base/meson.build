core_sources += files(
  'cleanup.cpp',
  'copies.cpp',
  'encoding.cpp',
  'errors.cpp',
  'lock.cpp',
  'lock_roster.cpp',
  'sole_writer.cpp',
  'spelling.cpp',
)
