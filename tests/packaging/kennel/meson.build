project('kennel', 'objc')

miniobjc = dependency('miniobjc-clang')
add_project_arguments(miniobjc.get_variable('objcflags').split(), '-fobjc-arc', language: 'objc')

dogs = shared_library('dogs', 'Dog.m', dependencies: miniobjc)
executable('kennel', 'main.m', link_with: dogs, dependencies: miniobjc)
