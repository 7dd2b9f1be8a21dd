# `miniobjc lesson` runs the programs from here. The pages need the source tree for their links.
install_data(
  'cache.m',
  'categories.m',
  'counts.m',
  'forwarding.m',
  'kvo.m',
  'objects.m',
  'swizzling.m',
  'tagged.m',
  'teardown.m',
  'weak.m',
  install_dir: lessons_dir,
)
