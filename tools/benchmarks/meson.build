benchmarks = executable('benchmarks', 'main.cpp', 'operations.cpp',
  dependencies: [miniobjc_dep, fmt_dep, dependency('benchmark', include_type: 'system')],
)
# Once through, so that none rots. No time is judged.
test('benchmarks run', benchmarks, args: '--benchmark_min_time=0.001', timeout: 300)
