clang_sources += files(
  'queue.cpp',
  'waiting.cpp',
  'workers.cpp',
)
