foreach name : ['toy_classes', 'category_property', 'teardown', 'observing']
  executable(name, name + '.cpp', dependencies: miniobjc_dep)
endforeach
