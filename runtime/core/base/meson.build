core_sources += files(
  'cleanup.cpp',
  'copies.cpp',
  'encoding.cpp',
  'errors.cpp',
  'fresh_memory.cpp',
  'lock.cpp',
  'lock_roster.cpp',
  'own_code.cpp',
  'sole_writer.cpp',
  'spelling.cpp',
)
