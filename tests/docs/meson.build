docs_args = [
  '--root', meson.project_source_root(),
  '--scratch', meson.current_build_dir() / 'programs',
  '--library', with_shared ? miniobjc_script : miniobjc_lib,
]
if can_run_objc
  docs_args += ['--miniobjc', miniobjc_command]
endif
foreach language, command : user_commands
  foreach word : command + ['-I' + meson.project_source_root() / 'include']
    docs_args += '--@0@=@1@'.format(language, word)
  endforeach
endforeach

test('examples in the manual', find_program('python3'),
  args: [files('check_docs.py'), docs_args],
  depends: installed_targets,
  protocol: 'tap',
  suite: 'docs',
  timeout: 900,
)

test('each rule that is cited is in the reference', find_program('python3'),
  args: [files('check_rule_ids.py'), meson.project_source_root()],
  suite: 'docs',
)
