#import <Foundation/NSNotification.h>

#include <atomic>
#include <map>
#include <mutex>
#include <optional>

#include "frameworks/CoreFoundation/run_loop.hpp"
#include "frameworks/Foundation/support.hpp"

using namespace miniobjc::frameworks;

@implementation NSNotification

+ (instancetype)notificationWithName:(NSNotificationName)name object:(id)object {
    return [[self alloc] initWithName:name object:object userInfo:nil];
}

+ (instancetype)notificationWithName:(NSNotificationName)name
                              object:(id)object
                            userInfo:(NSDictionary*)userInfo {
    return [[self alloc] initWithName:name object:object userInfo:userInfo];
}

- (instancetype)initWithName:(NSNotificationName)name
                      object:(id)object
                    userInfo:(NSDictionary*)userInfo {
    if (!checkInstance(self, _cmd, name, NSString.class) || !(self = [super init])) {
        return nil;
    }
    _name = [name copy];
    _object = object;
    _userInfo = [userInfo copy];
    return self;
}

- (id)copyWithZone:(NSZone*)zone {
    return self;
}

- (NSString*)description {
    NSMutableString* text = [[NSMutableString alloc]
        initWithFormat:@"NSConcreteNotification %p {name = %@", self, _name];
    if (_object != nil) {
        [text appendFormat:@"; object = %@", _object];
    }
    if (_userInfo != nil) {
        [text appendFormat:@"; userInfo = %@", _userInfo];
    }
    return [text stringByAppendingString:@"}"];
}

@end

/// What was asked for: a name, and an object's address. Either may be missing.
using Subject = std::pair<std::optional<std::string>, uintptr_t>;

static uintptr_t addressOf(__unsafe_unretained id object) {
    return reinterpret_cast<uintptr_t>((__bridge void*)object);
}

static Subject subjectOf(NSString* name, __unsafe_unretained id object) {
    return {name != nil ? std::optional(textOf(name)) : std::nullopt, addressOf(object)};
}

/// One registration. For a block, it is also the observer.
@interface __NSObserver : NSObject {
@package
    Subject _subject;
    uint64_t _age;
    uintptr_t _address;  // The observer's, which still finds this while it is in its dealloc.
    std::atomic<bool> _isRemoved;
    __weak id _observer;
    SEL _selector;
    NSOperationQueue* _queue;
    void (^_block)(NSNotification*);
}
@end

@implementation __NSObserver

- (void)deliver:(NSNotification*)notification to:(id)observer {
    if (_block == nil) {
        sendToTarget(observer, _selector, notification);
    } else if (_queue == nil || _queue == NSOperationQueue.currentQueue) {
        _block(notification);
    } else {
        NSOperation* operation = [NSBlockOperation blockOperationWithBlock:^{
            self->_block(notification);
        }];
        [_queue addOperations:@[ operation ] waitUntilFinished:YES];
    }
}

@end

/// Declared before the mutex is taken, it releases its contents after.
using Registrations = std::vector<__NSObserver*>;

@implementation NSNotificationCenter {
    miniobjc::runtime::Mutex _mutex;
    std::map<std::pair<Subject, uint64_t>, __NSObserver*> _bySubject;
    std::map<std::pair<uintptr_t, uint64_t>, __NSObserver*> _byObserver;
    uint64_t _added;
    uint64_t _nextSweep;
}

+ (NSNotificationCenter*)defaultCenter {
    static const void* const center = CFBridgingRetain([NSNotificationCenter new]);
    return (__bridge NSNotificationCenter*)center;
}

- (void)addObserver:(id)observer
           selector:(SEL)selector
               name:(NSNotificationName)name
             object:(id)object {
    if (observer != nil && checkAction(self, _cmd, selector)) {
        __NSObserver* entry = [__NSObserver new];
        entry->_selector = selector;
        [self add:entry observer:observer name:name object:object];
    }
}

- (id<NSObject>)addObserverForName:(NSNotificationName)name
                            object:(id)object
                             queue:(NSOperationQueue*)queue
                        usingBlock:(void (^)(NSNotification*))block {
    if (!checkBlock(self, _cmd, block)) {
        return nil;
    }
    __NSObserver* entry = [__NSObserver new];
    entry->_queue = queue;
    entry->_block = block;
    [self add:entry observer:entry name:name object:object];
    return entry;
}

- (void)add:(__NSObserver*)entry observer:(id)observer name:(NSString*)name object:(id)object {
    entry->_subject = subjectOf(name, object);
    entry->_address = addressOf(observer);
    entry->_observer = observer;
    Registrations toSweep;
    {
        const std::lock_guard guard(_mutex);
        entry->_age = ++_added;
        _bySubject[{entry->_subject, entry->_age}] = entry;
        _byObserver[{entry->_address, entry->_age}] = entry;
        if (_added >= _nextSweep) {  // For the dead observers of what nobody posts.
            _nextSweep = _added + _byObserver.size() / 2 + 16;
            for (const auto& [_, each] : _byObserver) {
                toSweep.push_back(each);
            }
        }
    }
    for (__NSObserver* each : toSweep) {
        [self newObserverOf:each];
    }
}

/// nil if the registration has ended. If the observer's death has ended it, this removes it.
- (id)newObserverOf:(__NSObserver*)entry {
    const id observer = entry->_observer;
    if (observer == nil) {
        const std::lock_guard guard(_mutex);
        [self forget:entry];
    }
    return entry->_isRemoved ? nil : observer;
}

// Locking: the caller holds the mutex, and a reference to `entry`.
- (void)forget:(__NSObserver*)entry {
    entry->_isRemoved = true;
    _bySubject.erase({entry->_subject, entry->_age});
    _byObserver.erase({entry->_address, entry->_age});
}

- (void)removeObserver:(id)observer {
    [self removeObserver:observer name:nil object:nil];
}

- (void)removeObserver:(id)observer name:(NSNotificationName)name object:(id)object {
    const Subject meant = subjectOf(name, object);
    const uintptr_t address = addressOf(observer);
    Registrations found;
    const std::lock_guard guard(_mutex);
    for (auto at = _byObserver.lower_bound({address, 0});
         at != _byObserver.end() && at->first.first == address; ++at) {
        const Subject& subject = at->second->_subject;
        if ((name == nil || subject.first == meant.first) &&
            (object == nil || subject.second == meant.second)) {
            found.push_back(at->second);
        }
    }
    for (__NSObserver* entry : found) {
        [self forget:entry];
    }
}

- (void)postNotificationName:(NSNotificationName)name object:(id)object {
    [self postNotificationName:name object:object userInfo:nil];
}

- (void)postNotificationName:(NSNotificationName)name
                      object:(id)object
                    userInfo:(NSDictionary*)userInfo {
    if (NSNotification* made = [[NSNotification alloc] initWithName:name
                                                             object:object
                                                           userInfo:userInfo]) {
        [self postNotification:made];
    }
}

- (void)postNotification:(NSNotification*)notification {
    if (!checkInstance(self, _cmd, notification, NSNotification.class)) {
        return;
    }
    const auto [name, object] = subjectOf(notification.name, notification.object);
    std::map<uint64_t, __NSObserver*> byAge;
    {
        const std::lock_guard guard(_mutex);
        for (const Subject& subject :
             {Subject(name, object), Subject(name, 0), Subject({}, object), Subject()}) {
            for (auto at = _bySubject.lower_bound({subject, 0});
                 at != _bySubject.end() && at->first.first == subject; ++at) {
                byAge[at->first.second] = at->second;
            }
        }
    }
    for (const auto& [_, entry] : byAge) {
        if (const id observer = [self newObserverOf:entry]) {
            [entry deliver:notification to:observer];
        }
    }
}

@end
