miniobjc_sources += files(
  'boxed_call.cpp',
  'boxing.cpp',
  'foreign_call.cpp',
  'invocation.cpp',
  'method_shape.cpp',
  'method_signature.cpp',
  'proxy.cpp',
  'reflection.cpp',
  'value_type.cpp',
)
