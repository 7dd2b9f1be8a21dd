# Objective-C++, which clang compiles whatever compiles the rest.
arc_sources = []
manual_sources = []  # Each of these says why, with the words "without ARC" in its first line.
foreach folder : ['Foundation', 'Foundation/threads', 'XCTest']
  subdir(folder)
endforeach

# Meson would build Objective-C++ only with a compiler that the user names in OBJCXX, or in a cross
# file. So the commands are written out.
language_args = objc_flags + [
  '-std=gnu++20',
  '-I' + meson.project_source_root() / 'include',
  '-I' + meson.project_source_root() / 'runtime',
  '-Wall',
  '-Wextra',
  '-Wno-unused-parameter',  # A method's parameters cannot go without names.
]
# This visibility exports the classes, and only those functions that a header exports.
code_args = ['-pthread', '-fno-plt', '-fvisibility-ms-compat', '-fvisibility-inlines-hidden']
code_args += get_option('optimization') == 'plain' ? [] : ['-O' + get_option('optimization')]
code_args += get_option('debug') ? ['-g'] : []
code_args += get_option('werror') ? ['-Werror'] : []
code_args += meson.is_cross_build() ? ['--target=' + cpu + '-linux-gnu'] : []
if get_option('b_sanitize') not in ['none', '']
  code_args += ['-fsanitize=' + get_option('b_sanitize'), '-fno-omit-frame-pointer']
  code_args += '-fno-sanitize=function'  # Callbacks take NSException* where the runtime says id.
endif
# Of the user's flags, those that g++ and clang both know.
foreach arg : get_option('cpp_args')
  foreach start : ['-D', '-U', '-O', '-g', '-stdlib=', '--sysroot=', '-march=', '-ffile-prefix-map=',
                   '-fstack-protector', '-fcf-protection', '-mbranch-protection=']
    code_args += arg.startswith(start) and arg not in ['-D', '-U'] ? [arg] : []
  endforeach
endforeach
compile_args = language_args + code_args + ['-MD', '-MF', '@DEPFILE@', '-o', '@OUTPUT@']

arc_args = ['-fobjc-arc']
if get_option('b_pch')
  # Not through ccache, which could hand back one that names the headers of another checkout.
  arc_args += ['-include-pch', custom_target(
    input: 'precompiled.hpp',
    output: 'precompiled.pch',
    depfile: 'precompiled.d',
    command: [
      clang, compile_args, arc_args, '-fpch-instantiate-templates',
      '-Xclang', '-fno-pch-timestamp',  # A system's upgrade gives headers dates that ninja misses.
      '-x', 'objective-c++-header', '@INPUT@',
    ],
  )]
endif

objects = []
foreach source : arc_sources + manual_sources
  objects += custom_target(
    input: source,
    output: source.underscorify() + '.o',
    depfile: source.underscorify() + '.d',
    command: [
      compiler_cache, clang, compile_args, source in arc_sources ? arc_args : ['-fobjc-weak'],
      '-x', 'objective-c++', '-c', '@INPUT@',
    ],
  )
endforeach

# compiled/frameworks_image.cpp is the other half of both of these options.
joined = custom_target(
  input: objects,
  output: 'joined.o',
  command: [prelink, '-T', files('sections.ld'), '-Wl,--wrap=objc_autoreleaseReturnValue'],
)
frameworks_object = custom_target(
  input: joined,
  output: 'frameworks.o',
  command: [find_program('own_names.sh'), '@INPUT@', '@OUTPUT@', cpp.cmd_array()],
)

# For clang-tidy, as compile_commands.json leaves these files out. Add -fobjc-arc where it applies.
configure_file(
  output: 'compile_flags.txt',
  command: [find_program('printf', native: true), '%s\n', language_args],
  capture: true,
)
