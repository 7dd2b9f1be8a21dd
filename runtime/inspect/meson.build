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
  'internal_events.cpp',
  'libdw.cpp',
  'memory_report.cpp',
  'object_names.cpp',
  'open_sends.cpp',
  'retain_cycles.cpp',
  'trace_printer.cpp',
  'trace_recorder.cpp',
  'tracing.cpp',
)
