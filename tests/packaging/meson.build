strict_host_args = ['-fno-rtti', '-fno-exceptions', '-fvisibility=hidden']
installed_users = {
  'a C11 program': [user_commands['c'], files('user.c')],
  'a C++20 program': [user_commands['cpp'], files('user.cpp')],
  'a host without RTTI or exceptions': [user_commands['cpp'], strict_host_args, files('user.cpp')],
}

foreach user, command : installed_users
  test('the installed library serves ' + user, find_program('use_installed.sh'),
    args: [meson.project_build_root(), get_option('prefix') / get_option('libdir'), command],
    depends: installed_targets,
    is_parallel: false,  # Each runs `meson install` in this build directory.
    suite: 'packaging',
    timeout: 300,
  )
endforeach
