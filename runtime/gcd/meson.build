clang_sources += files(
  'clock.cpp',
  'futex.cpp',
  'os_lock.cpp',
  'queue.cpp',
  'queue_api.cpp',
  'source.cpp',
  'waiting.cpp',
  'workers.cpp',
)
