project('parent', 'cpp', default_options: ['cpp_std=c++20'])

miniobjc = dependency('miniobjc', default_options: ['tests=false', 'objective_c=false'])
executable('user', 'user.cpp', dependencies: miniobjc)
