cpp.has_header('nlohmann/json.hpp', required: true)

arc_sources += [
  'Foundation/NSArray.mm',
  'Foundation/NSCharacterSet.mm',
  'Foundation/NSCoder.mm',
  'Foundation/NSData.mm',
  'Foundation/NSDictionary.mm',
  'Foundation/NSError.mm',
  'Foundation/NSException.mm',
  'Foundation/NSIndexSet.mm',
  'Foundation/NSJSONSerialization.mm',
  'Foundation/NSKeyValueCoding.mm',
  'Foundation/NSKeyValueObserving.mm',
  'Foundation/NSObjCRuntime.mm',
  'Foundation/NSObject.mm',
  'Foundation/NSScanner.mm',
  'Foundation/NSSet.mm',
  'Foundation/NSSortDescriptor.mm',
  'Foundation/NSString.mm',
  'Foundation/format.cpp',
  'Foundation/support.mm',
]
manual_sources += [
  'Foundation/NSAutoreleasePool.mm',
  'Foundation/NSCache.mm',
  'Foundation/NSHashTable.mm',
  'Foundation/NSMapTable.mm',
  'Foundation/NSOrderedSet.mm',
  'Foundation/NSPointerArray.mm',
  'Foundation/pointer_table.mm',
]
