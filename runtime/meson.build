boost_dep = dependency('boost', version: '>=1.74', include_type: 'system')
fmt_dep = dependency('fmt', version: '>=9', include_type: 'system')
ffi_dep = dependency('libffi', include_type: 'system')
threads_dep = dependency('threads')
json_dep = dependency('nlohmann_json', version: '>=3.9', include_type: 'system')
# libbacktrace comes with GCC. Its header is among GCC's own, which clang must search last.
backtrace_header = run_command(cpp.cmd_array(), '-print-file-name=include/backtrace.h', check: true)
backtrace_dep = declare_dependency(
  compile_args: '-idirafter' + import('fs').parent(backtrace_header.stdout().strip()),
  dependencies: cpp.find_library('backtrace'),
)

runtime_includes = include_directories('.')
runtime_args = cpp.get_supported_arguments(
  '-Wno-invalid-offsetof',  # Only for what the assembly and gdb need to know.
  '-Wno-prio-ctor-dtor',  # See base/startup.hpp.
  '-fno-plt',
  '-fno-semantic-interposition',
  '-ftls-model=initial-exec',
)
if get_option('check_locks').enabled() or (
  get_option('check_locks').auto() and get_option('optimization') in ['0', 'g']
)
  runtime_args += '-DMINIOBJC_CHECK_LOCKS'
endif
assembly_args = get_option('b_sanitize').contains('thread') ? ['-DMINIOBJC_THREAD_SANITIZER'] : []

runtime_sources = []
foreach folder : ['base', 'classes', 'dispatch', 'lifetime', 'cxx', 'values', 'observing', 'modules', 'inspect']
  subdir(folder)
endforeach

with_shared = get_option('default_library') != 'static'
with_static = get_option('default_library') != 'shared'
# The first number is the soname's. Raise it when a program that is already built would break.
abi_version = '1.0.0'
exports = files('exports.map')
shared_link_args = [
  '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
  '-Wl,-z,nodelete',  # Classes, selectors and thread-exit hooks outlive any dlclose.
]
# A linker takes from an archive only the objects that are referred to, and nothing refers to the
# start-up function of a built-in class. So a static library has one object, joined by this.
prelink = cpp.cmd_array() + ['-r', '-nostdlib', '-o', '@OUTPUT@', '@INPUT@']
static_needs = ['-lffi', '-lbacktrace', '-ldl', '-pthread', '-lstdc++', '-lm']
if not meson.is_cross_build()
  static_needs = ['-lfmt'] + static_needs
endif

runtime_deps = [boost_dep, ffi_dep, fmt_dep, json_dep, backtrace_dep, dependency('dl'), threads_dep]
miniobjc_lib = shared_library('miniobjc', runtime_sources,
  include_directories: [public_includes, runtime_includes],
  dependencies: runtime_deps,
  cpp_args: runtime_args,
  c_args: assembly_args,
  link_args: shared_link_args,
  link_depends: exports,
  gnu_symbol_visibility: 'inlineshidden',
  version: abi_version,
  build_by_default: with_shared,
  install: with_shared,
)
installed_targets = with_shared ? [miniobjc_lib] : []  # What `meson install` needs built.
if with_static
  archive = static_library('miniobjc',
    custom_target(
      input: miniobjc_lib.extract_all_objects(recursive: false),
      output: 'miniobjc.o',
      command: prelink,
    ),
    dependencies: runtime_deps,
    link_language: 'cpp',
    pic: true,
    install: true,
  )
  installed_targets += archive
  miniobjc_lib = with_shared ? miniobjc_lib : archive
endif

miniobjc_dep = declare_dependency(
  include_directories: public_includes,
  link_with: miniobjc_lib,
  dependencies: threads_dep,
)
meson.override_dependency('miniobjc', miniobjc_dep)

import('pkgconfig').generate(
  name: 'miniobjc',
  description: 'A small Objective-C-style object runtime',
  libraries: ['-L${libdir}', '-lminiobjc'] + (with_shared ? [] : static_needs),
  libraries_private: static_needs,
  subdirs: header_dir,
)
