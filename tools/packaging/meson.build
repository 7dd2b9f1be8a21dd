# The CMake package. It is written by hand so that building miniobjc does not need CMake.
cmake_dir = get_option('prefix') / get_option('libdir') / 'cmake' / 'miniobjc'
foreach name : ['miniobjc-config.cmake', 'miniobjc-config-version.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    configuration: {
      'version': meson.project_version(),
      'soversion': soversion,
      'cmake_dir': cmake_dir,
      'header_dir': get_option('prefix') / get_option('includedir') / header_dir,
      'core_static_needs': ';'.join(core_static_needs),
      'static_needs': ';'.join(static_needs),
    },
    install_dir: cmake_dir,
  )
endforeach
