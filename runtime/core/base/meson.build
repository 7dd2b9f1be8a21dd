core_sources += files(
  'copies.cpp',
  'encoding.cpp',
  'errors.cpp',
  'fresh_memory.cpp',
  'held_exception.cpp',
  'lock.cpp',
  'lock_roster.cpp',
  'own_code.cpp',
  'sole_writer.cpp',
  'spelling.cpp',
)
