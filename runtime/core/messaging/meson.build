core_sources += files(
  'cache.cpp',
  'forwarding.cpp',
  'initialize.cpp',
  'lookup.cpp',
  'send_errors.cpp',
  'message_@0@.S'.format(cpu),
)
if cpu == 'x86_64'
  core_sources += files('avx.cpp')
endif
