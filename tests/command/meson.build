test('the miniobjc command', find_program('python3'),
  args: [files('command_test.py'), miniobjc_command],
  depends: installed_targets,
  protocol: 'tap',
  suite: 'command',
  timeout: 600,
)
