runtime_sources += files(
  'backtrace.cpp',
  'census.cpp',
  'memory_report.cpp',
  'object_names.cpp',
  'retain_cycles.cpp',
  'trace_printer.cpp',
)
