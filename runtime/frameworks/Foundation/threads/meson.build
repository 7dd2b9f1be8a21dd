arc_sources += [
  'Foundation/threads/CADisplayLink.mm',
  'Foundation/threads/CFRunLoop.mm',
  'Foundation/threads/NSDate.mm',
  'Foundation/threads/NSLock.mm',
  'Foundation/threads/NSNotification.mm',
  'Foundation/threads/NSNotificationQueue.mm',
  'Foundation/threads/NSOperation.mm',
  'Foundation/threads/NSPort.mm',
  'Foundation/threads/NSRunLoop.mm',
  'Foundation/threads/NSThread.mm',
  'Foundation/threads/NSTimer.mm',
  'Foundation/threads/dispatch_block.mm',
  'Foundation/threads/run_loop.mm',
]
manual_sources += [
  'Foundation/threads/CFBase.mm',
  'Foundation/threads/held_timers.mm',
]
