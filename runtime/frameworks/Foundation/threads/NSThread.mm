#import <Foundation/NSThread.h>

#import <Foundation/NSString.h>

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <system_error>
#include <thread>

#include "frameworks/internals.hpp"

/// Holds each thread's NSThread, and releases it when the thread ends.
static pthread_key_t makeThreadKey() {
    pthread_key_t key{};
    if (const int error = pthread_key_create(&key, [](void* thread) { CFRelease(thread); })) {
        throw std::system_error(error, std::generic_category(), "NSThread: pthread_key_create");
    }
    return key;
}

@implementation NSThread {
    int _number;  // Threads are numbered as they first ask who they are. The main one is 1.
}

- (instancetype)initWithNumber:(int)number {
    if ((self = [super init])) {
        _number = number;
    }
    return self;
}

+ (NSThread*)mainThread {
    static NSThread* const thread = [[NSThread alloc] initWithNumber:1];
    return thread;
}

+ (NSThread*)currentThread {
    if (miniobjc::runtime::isMainThread()) {
        return NSThread.mainThread;
    }
    static const pthread_key_t key = makeThreadKey();
    static constinit std::atomic<int> lastNumber{1};
    if (pthread_getspecific(key) == nullptr) {
        pthread_setspecific(key, CFBridgingRetain([[NSThread alloc] initWithNumber:++lastNumber]));
    }
    return (__bridge NSThread*)pthread_getspecific(key);
}

+ (BOOL)isMainThread {
    return miniobjc::runtime::isMainThread();
}

- (BOOL)isMainThread {
    return _number == 1;
}

+ (void)sleepForTimeInterval:(NSTimeInterval)seconds {
    if (seconds > 0) {
        std::this_thread::sleep_for(
            std::chrono::duration<double>(std::min<double>(seconds, INT_MAX)));
    }
}

- (NSString*)description {
    return [[NSString alloc] initWithFormat:@"%@{number = %d, name = %@}", [super description],
                                            _number, _number == 1 ? @"main" : nil];
}

@end
