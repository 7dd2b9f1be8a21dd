foreach folder : ['base', 'classes', 'messaging', 'lifetime', 'cxx']
  subdir(folder)
endforeach
