miniobjc_sources += files(
  'backtrace.cpp',
  'handlers.cpp',
  'image.cpp',
  'method_undo.cpp',
  'module.cpp',
  'provenance.cpp',
  'unloading.cpp',
)
