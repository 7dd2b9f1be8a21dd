runtime_sources += files(
  'association_key.cpp',
  'class_definition.cpp',
  'class_handle.cpp',
  'method_definition.cpp',
  'object_extension.cpp',
  'protocol_definition.cpp',
  'reflection.cpp',
  'waiting_work.cpp',
  'wire.cpp',
)
