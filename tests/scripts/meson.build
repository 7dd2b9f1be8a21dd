test_sources += files('script_test.cpp')

if is_variable('lua_host') and not meson.is_cross_build()
  example = meson.project_source_root() / 'docs/examples/lua'
  test('the Lua bridge', find_program('bash'),
    args: [
      '-o', 'pipefail', '-c', '"$0" "$1" | diff -u "$2" -',
      lua_host, example / 'game.lua', example / 'game.out',
    ],
    suite: 'unit',
  )
endif
