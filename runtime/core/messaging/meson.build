core_sources += files(
  'cache.cpp',
  'forwarding.cpp',
  'initialize.cpp',
  'lookup.cpp',
  'message_@0@.S'.format(cpu),
  'own_code.cpp',
  'send_errors.cpp',
  'trampoline.cpp',
)
if cpu == 'x86_64'
  core_sources += files('avx.cpp')
endif
