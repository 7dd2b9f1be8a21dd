miniobjc_sources += files(
  'boxing.cpp',
  'enum_box.cpp',
  'kept_type.cpp',
  'part_building.cpp',
  'parts.cpp',
  'reflection.cpp',
  'type_definition.cpp',
  'type_spelling.cpp',
  'value.cpp',
  'value_type.cpp',
)
