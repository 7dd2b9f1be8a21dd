runtime_sources += files(
  'accessor.cpp',
  'array_proxy.cpp',
  'change.cpp',
  'cxx_observing.cpp',
  'key_value_coding.cpp',
  'key_value_observing.cpp',
  'notification.cpp',
  'notifying_setters.cpp',
  'observed_class.cpp',
  'observed_object.cpp',
  'registration.cpp',
)
