foreach name : ['toy_classes', 'category_property', 'teardown']
  executable(name, name + '.cpp', dependencies: miniobjc_dep)
endforeach
