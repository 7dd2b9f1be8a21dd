#import <Foundation/NSPort.h>

#include "frameworks/CoreFoundation/run_loop.hpp"
#include "frameworks/Foundation/support.hpp"

using namespace miniobjc::frameworks;

@interface NSPortMessage () {
@package
    // iOS hides this class, so programs read it by key-value coding, under these names.
    NSPort* remotePort;
    NSPort* localPort;
}
@end

@implementation NSPortMessage

@synthesize sendPort = remotePort, receivePort = localPort;

- (instancetype)initWithSendPort:(NSPort*)sendPort
                     receivePort:(NSPort*)replyPort
                      components:(NSArray*)components {
    if ((self = [super init])) {
        remotePort = sendPort;
        localPort = replyPort;
        _components = [components copy];
    }
    return self;
}

- (BOOL)sendBeforeDate:(NSDate*)limit {
    return [remotePort sendBeforeDate:limit
                                msgid:self.msgid
                           components:[_components mutableCopy]
                                 from:localPort
                             reserved:0];
}

@end

@implementation NSPort {
    LoopItem _item;
    NSMutableArray<NSPortMessage*>* _inbox;  // Also the lock for itself.
}

+ (NSPort*)port {
    return [self new];
}

+ (instancetype)allocWithZone:(NSZone*)zone {
    return self == NSPort.class ? [NSMachPort allocWithZone:zone] : [super allocWithZone:zone];
}

- (instancetype)init {
    if ((self = [super init])) {
        _inbox = [NSMutableArray new];
        _item.prepare(self, ItemKind::Port, true, ^(NSPort* port, CFRunLoopActivity) {
            [port receiveOne];
        });
    }
    return self;
}

- (BOOL)isValid {
    return _item.isValid();
}

- (void)invalidate {
    _item.invalidate();
}

- (void)scheduleInRunLoop:(NSRunLoop*)loop forMode:(NSRunLoopMode)mode {
    if (checkInstance(self, _cmd, loop, NSRunLoop.class)) {
        loopOf(loop).add(_item, mode);
    }
}

- (void)removeFromRunLoop:(NSRunLoop*)loop forMode:(NSRunLoopMode)mode {
    if (checkInstance(self, _cmd, loop, NSRunLoop.class)) {
        loopOf(loop).remove(_item, mode);
    }
}

- (BOOL)sendBeforeDate:(NSDate*)limit
            components:(NSMutableArray*)components
                  from:(NSPort*)replyPort
              reserved:(NSUInteger)headerSize {
    return [self sendBeforeDate:limit msgid:0 components:components from:replyPort reserved:0];
}

- (BOOL)sendBeforeDate:(NSDate*)limit
                 msgid:(NSUInteger)msgid
            components:(NSMutableArray*)components
                  from:(NSPort*)replyPort
              reserved:(NSUInteger)headerSize {
    if (!_item.isValid()) {
        return NO;
    }
    // It learns of this port when it arrives, or a message that never does would be a cycle.
    NSPortMessage* message = [[NSPortMessage alloc] initWithSendPort:replyPort
                                                         receivePort:nil
                                                          components:components];
    message.msgid = static_cast<uint32_t>(msgid);
    @synchronized(_inbox) {
        [_inbox addObject:message];
    }
    _item.signal();
    return YES;
}

- (void)receiveOne {
    NSPortMessage* message = nil;
    @synchronized(_inbox) {
        if (!(message = _inbox.firstObject)) {
            return;
        }
        [_inbox removeObjectAtIndex:0];
        if (_inbox.count > 0) {
            _item.signal();
        }
    }
    message->localPort = self;
    const id delegate = self.delegate ?: self;
    if ([delegate respondsToSelector:@selector(handlePortMessage:)]) {
        [delegate handlePortMessage:message];
    }
}

@end

@implementation NSMachPort
@end
