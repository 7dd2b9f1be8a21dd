# A library of its own, so that a program that does not use it does not load it. It is only ever
# shared: its metadata is in the sections that a program's is in.
uikit_lib = []
if not with_shared
  subdir_done()
endif

uikit_lib = shared_library('miniobjc-uikit', 'uikit_image.cpp', library_objects['uikit'],
  include_directories: [public_includes, runtime_includes],
  link_with: [clang_shared, miniobjc_shared, core_shared],
  dependencies: threads_dep,
  cpp_args: runtime_args,
  link_args: library_options['link_args'],
  soversion: soversion,
  install_rpath: '$ORIGIN',
  install: true,
)
installed_targets += uikit_lib

meson.override_dependency('miniobjc-uikit', declare_dependency(
  link_with: uikit_lib,
  dependencies: miniobjc_clang_dep,
))
pkgconfig.generate(
  name: 'miniobjc-uikit',
  description: 'A UIKit with no screen, for Objective-C on miniobjc',
  libraries: ['-L${libdir}', '-lminiobjc-uikit'],
  requires: 'miniobjc-clang',
)
