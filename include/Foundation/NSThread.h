// Enough of a thread to say which one is running. To start one, use dispatch or pthreads.
#pragma once

#include <Foundation/NSObject.h>

NS_ASSUME_NONNULL_BEGIN

@interface NSThread : NSObject

@property (class, readonly, strong) NSThread* currentThread;
@property (class, readonly, strong) NSThread* mainThread;
@property (class, readonly) BOOL isMainThread;
@property (readonly) BOOL isMainThread;

+ (void)sleepForTimeInterval:(NSTimeInterval)seconds;

+ (instancetype)new NS_UNAVAILABLE;
- (instancetype)init NS_UNAVAILABLE;

@end

NS_ASSUME_NONNULL_END
