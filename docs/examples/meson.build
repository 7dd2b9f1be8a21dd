executable('toy_classes', 'toy_classes.cpp', dependencies: miniobjc_core_dep)
foreach name : ['category_property', 'teardown', 'observing']
  executable(name, name + '.cpp', dependencies: miniobjc_dep)
endforeach
