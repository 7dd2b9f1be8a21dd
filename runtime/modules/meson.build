miniobjc_sources += files(
  'backtrace.cpp',
  'handlers.cpp',
  'image.cpp',
  'method_undo.cpp',
  'module.cpp',
  'provenance.cpp',
  'unloading.cpp',
)

if with_inspect
  cpp.has_header('elfutils/libdwfl.h', required: true)  # libdw is not linked: see libdw.hpp.
  miniobjc_sources += files('debug_info.cpp')
endif
