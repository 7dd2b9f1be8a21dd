runtime_sources += files(
  'object_names.cpp',
  'trace_printer.cpp',
)
