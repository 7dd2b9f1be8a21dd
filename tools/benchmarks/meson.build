# A project of its own, so that it finds the installed library as a user's would. See tools/bench.
project('miniobjc-benchmarks', 'cpp',
  default_options: ['cpp_std=c++20', 'optimization=2', 'debug=false', 'warning_level=2'],
)

# Where a loop of a nanosecond happens to lie can otherwise change its time by a third.
alignment = ['-falign-functions=64', '-falign-loops=64']
add_project_arguments(alignment, language: 'cpp')
# A virtual call is to be one, not a guess at the class followed by the inlined method.
add_project_arguments(
  meson.get_compiler('cpp').get_supported_arguments('-fno-devirtualize-speculatively'),
  language: 'cpp',
)

miniobjc = dependency('miniobjc')
google_benchmark = dependency('benchmark', include_type: 'system')
harness = declare_dependency(
  link_whole: static_library('harness', 'main.cpp', dependencies: google_benchmark),
  dependencies: [google_benchmark, dependency('threads')],
)

qt = dependency('qt6', modules: 'Core', include_type: 'system')
executable('operations',
  'operations.cpp', 'sends.cpp', 'peer_cxx.cpp', 'peer_gobject.cpp', 'peer_qt.cpp', 'peer_rttr.cpp',
  import('qt6').compile_moc(headers: 'peer_qt.hpp', dependencies: qt),
  dependencies: [
    harness, miniobjc, qt,
    dependency('gobject-2.0', include_type: 'system'),
    meson.get_compiler('cpp').find_library('rttr_core'),
  ],
)

# One source, and a program for each runtime, since the two export the same names.
miniobjc_clang = dependency('miniobjc-clang')
gnustep_config = find_program('gnustep-config')
objc_driver = static_library('objc-driver', 'objective_c.cpp', dependencies: google_benchmark)
runtimes = {
  'miniobjc': {
    'compile': [
      find_program('clang-19', 'clang'),
      miniobjc_clang.get_variable('objcflags').split(),
      '-I' + miniobjc.get_variable('includedir') / 'miniobjc-0',
    ],
    'link': miniobjc_clang,
  },
  'gnustep': {
    'compile': [
      find_program('gcc'), '-std=gnu11',
      run_command(gnustep_config, '--objc-flags', check: true).stdout().split(),
    ],
    'link': declare_dependency(
      link_args: run_command(gnustep_config, '--base-libs', check: true).stdout().split(),
    ),
  },
}
foreach name, runtime : runtimes
  side = name == 'gnustep' ? 'peer' : name
  loops = custom_target(input: 'objective_c.m', output: name + '.o', depfile: name + '.d',
    command: [
      runtime['compile'], '-O2', alignment, '-DSIDE="@0@"'.format(side),
      '-MMD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@',
    ],
  )
  executable('objc-' + name, loops,
    link_whole: objc_driver,
    dependencies: [harness, runtime['link']],
  )
endforeach

executable('growth', 'growth.cpp', dependencies: [harness, miniobjc])
executable('sizes', 'sizes.cpp', dependencies: miniobjc)

# All three load the C++ library, as any host does already.
foreach name, libraries : {'bare': [], 'core': miniobjc, 'clang': miniobjc_clang}
  executable('empty-' + name, 'empty.cpp', dependencies: libraries, link_args: '-Wl,--no-as-needed')
endforeach
