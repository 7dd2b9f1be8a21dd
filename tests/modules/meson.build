# A plugin needs a shared runtime, or it would bring a copy of its own.
if get_option('default_library') != 'static'
  gcc = cpp.get_id() == 'gcc'  # clang has no unique symbols, so it pins by the linker's flag.
  plugins = []
  foreach name : ['first', 'second', 'pinned']
    pinned = name == 'pinned'
    plugins += shared_module(name, 'plugin.cpp',
      name_prefix: '',
      cpp_args: ['-DNAME="@0@"'.format(name), '-fno-rtti', '-fno-exceptions'] + (pinned ? ['-DPINNED'] : []),
      link_args: pinned and not gcc ? '-Wl,-z,nodelete' : [],
      include_directories: test_includes,
      dependencies: miniobjc_dep,
      gnu_symbol_visibility: 'inlineshidden',
      override_options: ['optimization=0'],
    )
  endforeach

  module_tests = executable('module_tests', 'module_test.cpp',
    cpp_args: test_args + [
      '-DPLUGIN_DIRECTORY="@0@"'.format(meson.current_build_dir()),
      '-DRUNTIME_PATH="@0@"'.format(core_lib.full_path()),
      '-DPINNED_REASON="@0@"'.format(gcc ? '-fno-gnu-unique' : '-z nodelete'),
    ],
    include_directories: test_includes,
    link_whole: test_support,
    dependencies: [catch2_dep, miniobjc_dep],
  )
  test('modules', module_tests, depends: plugins, suite: ['unit', 'soak'], timeout: 300)
endif
