boost_dep = dependency('boost', version: '>=1.74', include_type: 'system')
fmt_dep = dependency('fmt', version: '>=9', include_type: 'system')
ffi_dep = dependency('libffi', include_type: 'system')
threads_dep = dependency('threads')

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

miniobjc_lib = library('miniobjc', runtime_sources,
  include_directories: [public_includes, runtime_includes],
  dependencies: [boost_dep, ffi_dep, fmt_dep, dependency('dl'), threads_dep],
  cpp_args: runtime_args,
  c_args: assembly_args,
  link_args: '-Wl,-z,nodelete',  # Classes, selectors and thread-exit hooks outlive any dlclose.
  gnu_symbol_visibility: 'inlineshidden',
  version: meson.project_version(),
  install: true,
)

miniobjc_dep = declare_dependency(
  include_directories: public_includes,
  link_with: miniobjc_lib,
  dependencies: threads_dep,
)
meson.override_dependency('miniobjc', miniobjc_dep)

import('pkgconfig').generate(
  name: 'miniobjc',
  description: 'A small Objective-C-style object runtime',
  libraries: ['-L${libdir}', '-lminiobjc'],
  subdirs: header_dir,
)
