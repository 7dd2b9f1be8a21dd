runtime_sources += files(
  'image.cpp',
  'method_undo.cpp',
  'module.cpp',
  'unloading.cpp',
)
