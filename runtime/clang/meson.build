clang_sources = files(
  'block.cpp',
  'block_api.cpp',
  'block_entry.S',
  'block_methods.cpp',
  'class_loading.cpp',
  'enumeration.cpp',
  'exceptions.cpp',
  'format.cpp',
  'foundation_classes.cpp',
  'foundation_functions.cpp',
  'images.cpp',
  'loader.cpp',
  'ns_exception.cpp',
  'queue.cpp',
  'startup.cpp',
  'waiting.cpp',
  'workers.cpp',
)

miniobjc_clang_lib = shared_library('miniobjc-clang', clang_sources,
  include_directories: [public_includes, runtime_includes],
  dependencies: [miniobjc_dep, boost_dep, fmt_dep, dependency('dl')],
  # Objective-C's callbacks take NSException* or a block where we say id.
  cpp_args: runtime_args + cpp.get_supported_arguments('-fno-sanitize=function'),
  c_args: assembly_args,
  link_args: shared_link_args,
  link_depends: exports,
  gnu_symbol_visibility: 'inlineshidden',
  version: abi_version,
  install_rpath: '$ORIGIN',
  build_by_default: with_shared,
  install: with_shared,
)
installed_targets += with_shared ? [miniobjc_clang_lib] : []
if with_static
  archive = static_library('miniobjc-clang',
    custom_target(
      input: miniobjc_clang_lib.extract_all_objects(recursive: false),
      output: 'miniobjc-clang.o',
      command: prelink,
    ),
    link_language: 'cpp',
    pic: true,
    install: true,
  )
  installed_targets += archive
  miniobjc_clang_lib = with_shared ? miniobjc_clang_lib : archive
endif

# Linked into each executable and shared object that has Objective-C in it.
miniobjc_start_lib = static_library('miniobjc-start', 'start_image.cpp',
  include_directories: [public_includes, runtime_includes],
  cpp_args: runtime_args,
  gnu_symbol_visibility: 'hidden',
  pic: true,
  install: true,
)
installed_targets += miniobjc_start_lib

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

miniobjc_clang_dep = declare_dependency(
  link_args: objc_link_flags,
  link_with: [miniobjc_start_lib, miniobjc_clang_lib],
  dependencies: miniobjc_dep,
  variables: {'objcflags': ' '.join(objc_flags)},
)
meson.override_dependency('miniobjc-clang', miniobjc_clang_dep)

import('pkgconfig').generate(
  name: 'miniobjc-clang',
  description: 'Runs Objective-C that clang has compiled on miniobjc',
  libraries: objc_link_flags + ['-L${libdir}', '-lminiobjc-start', '-lminiobjc-clang'],
  requires: 'miniobjc',
  unescaped_variables: {'objcflags': ' '.join(objc_flags)},
)
