runtime_sources += files(
  'errors.cpp',
  'lock.cpp',
  'spelling.cpp',
)
