runtime_sources += files(
  'backtrace.cpp',
  'call_stack.cpp',
  'census.cpp',
  'event_text.cpp',
  'internal_events.cpp',
  'memory_report.cpp',
  'object_names.cpp',
  'open_sends.cpp',
  'retain_cycles.cpp',
  'trace_printer.cpp',
  'trace_recorder.cpp',
  'tracing.cpp',
)
