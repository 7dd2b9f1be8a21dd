if not with_inspect
  miniobjc_sources += files('left_out.cpp')
  subdir_done()
endif

miniobjc_sources += files(
  'call_stack.cpp',
  'census.cpp',
  'event_text.cpp',
  'field_reader.cpp',
  'fields.cpp',
  'frame_watch.cpp',
  'internal_events.cpp',
  'last_words.cpp',
  'memory_report.cpp',
  'memory_watch.cpp',
  'object_names.cpp',
  'object_reader.cpp',
  'open_sends.cpp',
  'print_watch.cpp',
  'references.cpp',
  'retain_cycles.cpp',
  'shapes.cpp',
  'source_map.cpp',
  'stack_roots.cpp',
  'trace_printer.cpp',
  'trace_recorder.cpp',
  'trace_records.cpp',
  'tracing.cpp',
  'variables.cpp',
  'word_search.cpp',
)
