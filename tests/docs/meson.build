docs_args = [
  '--root', meson.project_source_root(),
  '--scratch', meson.current_build_dir() / 'programs',
  '--library', miniobjc_lib,
]
foreach language, command : user_commands
  foreach word : command + ['-I' + meson.project_source_root() / 'include']
    docs_args += '--@0@=@1@'.format(language, word)
  endforeach
endforeach

test('examples in the manual', find_program('python3'),
  args: [files('check_docs.py'), docs_args],
  protocol: 'tap',
  suite: 'docs',
  timeout: 900,
)
