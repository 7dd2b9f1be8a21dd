// What operations and their queues know of each other.
//
// A queue starts an operation when that says that it is ready, and lets go of it when it says that
// it has finished. A subclass may answer those questions itself, so they are asked with no lock
// held.
#pragma once

#import <Foundation/NSOperation.h>

#include <pthread.h>

#include <atomic>
#include <map>
#include <mutex>
#include <utility>

#include "frameworks/Foundation/support.hpp"
#include "gcd/futex.hpp"

namespace miniobjc::frameworks {

/// For all operations and queues.
inline constinit runtime::Mutex queuesMutex;

/// An operation is Claimed while its queue announces that it will come.
enum class Progress { Unqueued, Claimed, Queued, InLine, Started, Over };
using Operations = std::vector<NSOperation*>;
/// The complement of a priority, and then an age.
using PlaceInLine = std::pair<NSInteger, uint64_t>;

inline NSArray* arrayOf(const Operations& operations) NS_RETURNS_RETAINED {
    return [[NSArray alloc] initWithObjects:operations.data() count:operations.size()];
}

/// Makes a change of several keys, for those who observe `object`. That may be nil.
template <class Change>
void announce(NSObject* object, std::initializer_list<NSString*> keys, Change change) {
    if (object.observationInfo == nullptr) {
        return change();
    }
    for (NSString* key : keys) {
        [object willChangeValueForKey:key];
    }
    change();
    for (auto key = std::rbegin(keys); key != std::rend(keys); ++key) {
        [object didChangeValueForKey:*key];
    }
}

/// Puts it in its queue's line.
void offerIfReady(NSOperation* operation);
/// Tells its dependents, its queue and whoever waits for it.
void endIfFinished(NSOperation* operation);

}  // namespace miniobjc::frameworks

@interface NSOperation () {
@package
    std::atomic<bool> _isExecuting, _isFinished, _isCancelled;
    std::atomic<NSOperationQueuePriority> _priority;
    std::atomic<pthread_t> _starter;
    bool _isObserved;
    // These are under the mutex.
    miniobjc::frameworks::Progress _progress;
    bool _isEnding;
    miniobjc::runtime::Condition _ended;
    // Each dependency has a number, the same at both ends. They ascend as they are added.
    std::map<uint64_t, NSOperation*> _dependencies;
    std::map<void*, uint64_t> _dependencyNumbers;
    std::size_t _awaited;  // How many dependencies have not ended.
    std::map<uint64_t, __weak NSOperation*> _dependents;
    NSOperationQueue* _queue;
    uint64_t _age;
    miniobjc::frameworks::PlaceInLine _place;
    dispatch_block_t _task;  // While it waits in a dispatch queue.
}
@end

@interface NSOperationQueue () {
@package
    bool _isMain;
    dispatch_group_t _tasks;
    std::atomic<NSInteger> _limit;
    std::atomic<bool> _isSuspended;
    std::atomic<NSQualityOfService> _quality;
    std::atomic<int> _holds;
    // These are under the mutex.
    std::map<uint64_t, NSOperation*> _unfinished;  // By age.
    std::map<miniobjc::frameworks::PlaceInLine, NSOperation*> _line;
    NSInteger _running;
    uint64_t _lastAge;
    miniobjc::runtime::Condition _emptied;
    dispatch_queue_t _underlying;
    dispatch_block_t _newestTask;  // The same as its operation's.
}
@property (nullable, copy) NSString* givenName;
- (void)startWhatMay;
@end
