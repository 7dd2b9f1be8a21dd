// As much of Foundation as programs about the runtime need. Whatever is declared is implemented.
// Link miniobjc-clang. C and C++ get only the C library, the structs and dispatch from it.
#pragma once

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// The GNU C library has a parameter named __block, which is a keyword once there are blocks.
#pragma push_macro("__block")
#undef __block
#include <unistd.h>
#pragma pop_macro("__block")

#include <Block.h>
#include <Foundation/NSGeometry.h>
#include <Foundation/NSRange.h>
#include <dispatch/dispatch.h>

#ifdef __OBJC__
#include <Foundation/NSArray.h>
#include <Foundation/NSAutoreleasePool.h>
#include <Foundation/NSDictionary.h>
#include <Foundation/NSError.h>
#include <Foundation/NSException.h>
#include <Foundation/NSIndexSet.h>
#include <Foundation/NSInvocation.h>
#include <Foundation/NSKeyValueCoding.h>
#include <Foundation/NSKeyValueObserving.h>
#include <Foundation/NSObjCRuntime.h>
#include <Foundation/NSObject.h>
#include <Foundation/NSProxy.h>
#include <Foundation/NSSet.h>
#include <Foundation/NSString.h>
#include <Foundation/NSThread.h>
#include <Foundation/NSValue.h>
#if __has_include(<Foundation/NSCharacterSet.h>)
#include <Foundation/NSCharacterSet.h>
#endif
#if __has_include(<Foundation/NSCoder.h>)
#include <Foundation/NSCoder.h>
#endif
#if __has_include(<Foundation/NSData.h>)
#include <Foundation/NSData.h>
#endif
#if __has_include(<Foundation/NSDate.h>)
#include <Foundation/NSDate.h>
#endif
#if __has_include(<Foundation/NSEnumerator.h>)
#include <Foundation/NSEnumerator.h>
#endif
#if __has_include(<Foundation/NSHashTable.h>)
#include <Foundation/NSHashTable.h>
#endif
#if __has_include(<Foundation/NSJSONSerialization.h>)
#include <Foundation/NSJSONSerialization.h>
#endif
#if __has_include(<Foundation/NSLock.h>)
#include <Foundation/NSLock.h>
#endif
#if __has_include(<Foundation/NSMapTable.h>)
#include <Foundation/NSMapTable.h>
#endif
#if __has_include(<Foundation/NSNotification.h>)
#include <Foundation/NSNotification.h>
#endif
#if __has_include(<Foundation/NSOperation.h>)
#include <Foundation/NSOperation.h>
#endif
#if __has_include(<Foundation/NSOrderedSet.h>)
#include <Foundation/NSOrderedSet.h>
#endif
#if __has_include(<Foundation/NSPointerArray.h>)
#include <Foundation/NSPointerArray.h>
#endif
#if __has_include(<Foundation/NSPort.h>)
#include <Foundation/NSPort.h>
#endif
#if __has_include(<Foundation/NSRunLoop.h>)
#include <Foundation/NSRunLoop.h>
#endif
#if __has_include(<Foundation/NSScanner.h>)
#include <Foundation/NSScanner.h>
#endif
#if __has_include(<Foundation/NSTimer.h>)
#include <Foundation/NSTimer.h>
#endif
#if __has_include(<Foundation/NSSortDescriptor.h>)
#include <Foundation/NSSortDescriptor.h>
#endif
#if __has_include(<Foundation/NSProcessInfo.h>)
#include <Foundation/NSProcessInfo.h>
#endif
#if __has_include(<Foundation/NSBundle.h>)
#include <Foundation/NSBundle.h>
#endif
#if __has_include(<Foundation/NSCache.h>)
#include <Foundation/NSCache.h>
#endif
#if __has_include(<Foundation/NSUUID.h>)
#include <Foundation/NSUUID.h>
#endif
#if __has_include(<CoreFoundation/CoreFoundation.h>)
#include <CoreFoundation/CoreFoundation.h>
#endif
#endif
