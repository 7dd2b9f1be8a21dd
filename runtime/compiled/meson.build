clang_sources += files(
  'block.cpp',
  'block_api.cpp',
  'block_entry.S',
  'block_methods.cpp',
  'class_loading.cpp',
  'enumeration.cpp',
  'exceptions.cpp',
  'images.cpp',
  'loader.cpp',
  'startup.cpp',
)

# These make clang write Apple's metadata into ELF. Add -fobjc-arc for ARC.
objc_flags = [
  '-fPIC',
  '-fobjc-runtime=macosx-10.15',
  '-fblocks',
  '-fobjc-exceptions',
  '-fexceptions',
  '-fno-constant-cfstrings',
  '-fconstant-string-class=NSConstantString',
]
# -rdynamic lets a backtrace name a program's functions, and a plugin use the program's classes.
objc_link_flags = ['-Wl,-u,miniobjc_startImage', '-rdynamic']
