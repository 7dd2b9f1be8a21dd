foreach name, script : {'the miniobjc command': 'command_test.py', 'traces': 'trace_test.py'}
  test(name, find_program('python3'),
    args: ['-B', files(script), miniobjc_command],
    depends: installed_targets,
    protocol: 'tap',
    suite: 'command',
    timeout: 600,
  )
endforeach
