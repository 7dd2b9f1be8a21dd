gdb = find_program('gdb', required: false)
if gdb.found() and not sanitized
  test('the printers for gdb', find_program('python3'),
    args: [files('gdb_test.py'), miniobjc_command, gdb.full_path(), gdb_printers],
    depends: installed_targets,
    protocol: 'tap',
    suite: 'gdb',
    timeout: 300,
  )
endif
