// What a program knows of itself.
#pragma once

#include <Foundation/NSDictionary.h>
#include <Foundation/NSString.h>

NS_ASSUME_NONNULL_BEGIN

@interface NSProcessInfo : NSObject
@property (class, readonly, strong) NSProcessInfo* processInfo;
@property (readonly, copy) NSArray<NSString*>* arguments;
@property (readonly, copy) NSDictionary<NSString*, NSString*>* environment;
@property (readonly, copy) NSString *processName, *globallyUniqueString;
@property (readonly) int processIdentifier;
@property (readonly) NSUInteger processorCount, activeProcessorCount;
@property (readonly) NSTimeInterval systemUptime;
@end

NS_ASSUME_NONNULL_END
