arc_sources += [
  'Foundation/NSArray.mm',
  'Foundation/NSDictionary.mm',
  'Foundation/NSError.mm',
  'Foundation/NSException.mm',
  'Foundation/NSIndexSet.mm',
  'Foundation/NSKeyValueCoding.mm',
  'Foundation/NSKeyValueObserving.mm',
  'Foundation/NSObjCRuntime.mm',
  'Foundation/NSSet.mm',
  'Foundation/NSString.mm',
  'Foundation/format.cpp',
  'Foundation/support.mm',
]
manual_sources += [
  'Foundation/NSAutoreleasePool.mm',
]
