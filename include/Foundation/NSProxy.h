// The other root class. It has so few methods that nearly every message is forwarded.
// Written in C++, in runtime/calls/proxy.cpp.
#pragma once

#include <Foundation/NSInvocation.h>

NS_ASSUME_NONNULL_BEGIN

NS_ROOT_CLASS
@interface NSProxy <NSObject> {
    Class isa;
}

+ (id)alloc;
+ (id)allocWithZone:(nullable NSZone*)zone;
+ (Class)class;
+ (BOOL)respondsToSelector:(SEL)selector;
- (void)dealloc;

// A subclass supplies these two.
- (nullable NSMethodSignature*)methodSignatureForSelector:(SEL)selector;
- (void)forwardInvocation:(NSInvocation*)invocation;

@end

NS_ASSUME_NONNULL_END
