core_sources = files('startup.cpp')
foreach folder : ['base', 'classes', 'messaging', 'lifetime', 'cxx']
  subdir(folder)
endforeach
