runtime_sources += files(
  'array.cpp',
  'collection.cpp',
  'description.cpp',
  'dictionary.cpp',
  'handles.cpp',
  'index_set.cpp',
  'number.cpp',
  'set.cpp',
  'string.cpp',
  'string_storage.cpp',
  'value.cpp',
  'value_class.cpp',
)
