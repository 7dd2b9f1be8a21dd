# The runtime is compiled again, so that the fuzzers see what each input covers.
fuzz_args = runtime_args + ['-fsanitize=fuzzer-no-link', '-fno-sanitize=function']
fuzz_includes = [public_includes, runtime_includes]
fuzzed_runtime = static_library('fuzzed_runtime', core_sources, miniobjc_sources,
  '../../runtime/frameworks/Foundation/format.cpp',
  c_args: assembly_args,
  cpp_args: fuzz_args + core_args,
  include_directories: fuzz_includes,
  dependencies: runtime_deps,
)

trace_sources = []
foreach part : ['analysis', 'claims', 'file', 'leaks', 'ledger', 'steps', 'verdict', 'views']
  trace_sources += files('../../tools/command/trace/@0@.cpp'.format(part))
endforeach
targets = {
  'trace': executable('fuzz_trace', 'trace.cpp', trace_sources,
    cpp_args: '-fsanitize=fuzzer-no-link',
    link_args: '-fsanitize=fuzzer',
    include_directories: [fuzz_includes, include_directories('../../tools/command')],
    dependencies: [fmt_dep, json_dep],
  ),
}
foreach name : ['encoding', 'attributes', 'key_path', 'format']
  targets += {
    name: executable('fuzz_' + name, name + '.cpp',
      cpp_args: fuzz_args,
      link_args: '-fsanitize=fuzzer',
      link_whole: fuzzed_runtime,
      include_directories: fuzz_includes,
      dependencies: runtime_deps,
    ),
  }
endforeach

foreach name, target : targets
  test('fuzz ' + name, files('run.sh'),
    args: [target, meson.current_source_dir() / 'seeds' / name],
    suite: 'fuzz',
    timeout: 0,
  )
endforeach
