arc_sources += [
  'Foundation/threads/NSThread.mm',
]
