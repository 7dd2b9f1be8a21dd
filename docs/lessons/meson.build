# `miniobjc lesson` runs the programs from here, and puts the texts into its pages.
install_data('README.md', install_dir: lessons_dir)
foreach program : [
  'blocks.m',
  'cache.m',
  'categories.m',
  'counts.m',
  'forwarding.m',
  'kvo.m',
  'layout.m',
  'load.m',
  'objects.m',
  'structure.m',
  'swizzling.m',
  'tagged.m',
  'teardown.m',
  'timers.m',
  'weak.m',
]
  install_data(program, program + 'd', install_dir: lessons_dir)
endforeach
