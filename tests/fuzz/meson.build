# The targets link the ASan build's own objects. Only the parsers are compiled again, with coverage.
fs = import('fs')
parsers = [
  'encoding.cpp', 'foreign_call.cpp', 'method_shape.cpp', 'value_type.cpp', 'property.cpp',
  'key_value_coding.cpp',
]
covered = files('../../runtime/frameworks/Foundation/format.cpp')
uncovered = []
foreach library : [[core_shared, core_sources], [miniobjc_shared, miniobjc_sources]]
  foreach source : library[1]
    if fs.name(source) in parsers
      covered += source
    else
      uncovered += library[0].extract_objects(source)
    endif
  endforeach
endforeach

fuzz_args = runtime_args + ['-fsanitize=fuzzer-no-link', '-fno-sanitize=function']
fuzz_includes = [public_includes, runtime_includes]
fuzzed_runtime = static_library('fuzzed_runtime', covered,
  objects: uncovered,
  cpp_args: fuzz_args,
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
