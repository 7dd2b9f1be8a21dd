if not with_inspect
  miniobjc_sources += files('left_out.cpp')
  subdir_done()
endif

json_dep = dependency('nlohmann_json', version: '>=3.9', include_type: 'system')
cpp.has_header('elfutils/libdwfl.h', required: true)  # libdw is not linked: see libdw.hpp.
runtime_deps += json_dep

miniobjc_sources += files(
  'call_stack.cpp',
  'census.cpp',
  'debug_info.cpp',
  'event_text.cpp',
  'field_reader.cpp',
  'fields.cpp',
  'frame_watch.cpp',
  'internal_events.cpp',
  'last_words.cpp',
  'libdw.cpp',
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
  'trace_printer.cpp',
  'trace_recorder.cpp',
  'trace_records.cpp',
  'tracing.cpp',
  'variables.cpp',
)
