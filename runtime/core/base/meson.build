core_sources += files(
  'copies.cpp',
  'encoding.cpp',
  'errors.cpp',
  'fresh_memory.cpp',
  'lock.cpp',
  'lock_roster.cpp',
  'own_code.cpp',
  'spelling.cpp',
  'sync.cpp',
)
