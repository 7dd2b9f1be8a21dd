clang_sources += files(
  'block.cpp',
  'block_api.cpp',
  'block_entry.S',
  'class_loading.cpp',
  'exceptions.cpp',
  'frameworks_image.cpp',
  'images.cpp',
  'instruments.cpp',
  'loader.cpp',
  'malloc_size.cpp',
  'startup.cpp',
)
