// What came before @autoreleasepool: -init begins a pool, and -drain or -release ends it.
#pragma once

#include <Foundation/NSObject.h>

NS_ASSUME_NONNULL_BEGIN

OBJC_ARC_UNAVAILABLE
@interface NSAutoreleasePool : NSObject
- (void)drain;
@end

NS_ASSUME_NONNULL_END
