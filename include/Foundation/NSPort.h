// Ports between the threads of one process. One in a run loop keeps that loop from finishing.
#pragma once

#include <Foundation/NSRunLoop.h>

NS_ASSUME_NONNULL_BEGIN

@interface NSPortMessage : NSObject
- (instancetype)initWithSendPort:(nullable NSPort*)sendPort
                     receivePort:(nullable NSPort*)replyPort
                      components:(nullable NSArray*)components;
- (BOOL)sendBeforeDate:(NSDate*)limit;
/// Where it goes. In a message that has arrived, where a reply would go.
@property (nullable, readonly, strong) NSPort* sendPort;
@property (nullable, readonly, strong) NSPort* receivePort;
@property (nullable, readonly, copy) NSArray* components;
@property uint32_t msgid;
@end

@protocol NSPortDelegate <NSObject>
@optional
- (void)handlePortMessage:(NSPortMessage*)message;
@end

@protocol NSMachPortDelegate <NSPortDelegate>
@end

@interface NSPort : NSObject

+ (NSPort*)port;

@property (nullable, weak) id<NSPortDelegate> delegate;
@property (readonly, getter=isValid) BOOL valid;
- (void)invalidate;

- (void)scheduleInRunLoop:(NSRunLoop*)loop forMode:(NSRunLoopMode)mode;
- (void)removeFromRunLoop:(NSRunLoop*)loop forMode:(NSRunLoopMode)mode;

/// Sending never waits. NO if the port is not valid.
- (BOOL)sendBeforeDate:(NSDate*)limit
                 msgid:(NSUInteger)msgid
            components:(nullable NSMutableArray*)components
                  from:(nullable NSPort*)replyPort
              reserved:(NSUInteger)headerSize;
- (BOOL)sendBeforeDate:(NSDate*)limit
            components:(nullable NSMutableArray*)components
                  from:(nullable NSPort*)replyPort
              reserved:(NSUInteger)headerSize;

@end

@interface NSMachPort : NSPort
@end

NS_ASSUME_NONNULL_END
