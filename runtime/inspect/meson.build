json_dep = dependency('nlohmann_json', version: '>=3.9', include_type: 'system')
# libbacktrace comes with GCC. Its header is among GCC's own, which clang must search last.
backtrace_header = run_command(cpp.cmd_array(), '-print-file-name=include/backtrace.h', check: true)
backtrace_dep = declare_dependency(
  compile_args: '-idirafter' + import('fs').parent(backtrace_header.stdout().strip()),
  dependencies: cpp.find_library('backtrace'),
)
runtime_deps += [json_dep, backtrace_dep]
static_needs += '-lbacktrace'

miniobjc_sources += files(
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
