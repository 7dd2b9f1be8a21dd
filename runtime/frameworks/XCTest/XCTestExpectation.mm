#import <XCTest/XCTestExpectation.h>

#import <CoreFoundation/CFRunLoop.h>

#include <atomic>

#include "frameworks/CoreFoundation/run_loop.hpp"
#include "frameworks/Foundation/support.hpp"
#include "frameworks/XCTest/test_run.hpp"

using namespace miniobjc::frameworks;

NSString* const XCTestErrorDomain = @"com.apple.XCTestErrorDomain";

@interface XCTestExpectation ()
/// 0 until it is fulfilled. One that is fulfilled later has a larger one.
- (NSUInteger)_rank;
@end

@implementation XCTestExpectation {
    std::atomic<NSUInteger> _count;
    std::atomic<NSUInteger> _rank;
}

- (instancetype)init {
    return [self initWithDescription:@"no description provided"];
}

- (instancetype)initWithDescription:(NSString*)description {
    if ((self = [super init])) {
        _expectationDescription = [description copy];
        _expectedFulfillmentCount = 1;
    }
    return self;
}

- (NSString*)description {
    return self.expectationDescription;
}

- (NSUInteger)_rank {
    return _rank;
}

- (void)fulfill {
    static constinit std::atomic<NSUInteger> lastRank{0};
    const NSUInteger count = ++_count;
    if (count == self.expectedFulfillmentCount) {
        _rank = ++lastRank;
    } else if (count > self.expectedFulfillmentCount && self.assertForOverFulfill) {
        recordFailure([NSString stringWithFormat:@"API violation - multiple calls made to "
                                                 @"-[XCTestExpectation fulfill] for %@.",
                                                 self],
                      "<unknown>", 0, false);
    }
}

@end

namespace {

using Expectations = NSArray<XCTestExpectation*>;

Expectations* those(Expectations* all, bool areInverted, bool areFulfilled) {
    NSMutableArray* found = [NSMutableArray new];
    for (XCTestExpectation* each in all) {
        if (each.inverted == areInverted && (each._rank != 0) == areFulfilled) {
            [found addObject:each];
        }
    }
    return found;
}

NSString* quotedList(Expectations* expectations) {
    return [NSString stringWithFormat:@"\"%@\"", [expectations componentsJoinedByString:@"\", \""]];
}

/// Returns what went wrong, or nil.
NSString* waitFor(Expectations* all, NSTimeInterval seconds, bool isOrdered) {
    if (all.count == 0) {
        return @"API violation - call made to wait without any expectations having been set.";
    }
    constexpr NSTimeInterval slice = 0.001;  // Fulfilling on another thread does not wake the loop.
    const double deadline = uptime() + seconds;
    while (those(all, false, true).count != all.count && those(all, true, true).count == 0 &&
           uptime() < deadline) {
        if (CFRunLoopRunInMode(kCFRunLoopDefaultMode, slice, true) == kCFRunLoopRunFinished) {
            [NSThread sleepForTimeInterval:slice];
        }
    }
    if (Expectations* unwanted = those(all, true, true); unwanted.count != 0) {
        return
            [NSString stringWithFormat:@"Fulfilled inverted expectation %@.", quotedList(unwanted)];
    }
    if (Expectations* missing = those(all, false, false); missing.count != 0) {
        return [NSString stringWithFormat:@"Asynchronous wait failed: Exceeded timeout of %g "
                                          @"seconds, with unfulfilled expectations: %@.",
                                          seconds, quotedList(missing)];
    }
    XCTestExpectation* earlier = nil;
    for (XCTestExpectation* each in those(all, false, true)) {
        if (isOrdered && each._rank < earlier._rank) {
            return [NSString stringWithFormat:@"Failed due to expectation fulfilled in incorrect "
                                              @"order: requires '%@', actually fulfilled '%@'.",
                                              earlier, each];
        }
        earlier = each;
    }
    return nil;
}

}  // namespace

@implementation XCTestCase (AsynchronousTesting)

- (XCTestExpectation*)expectationWithDescription:(NSString*)description {
    XCTestExpectation* expectation = [[XCTestExpectation alloc] initWithDescription:description];
    expectation.assertForOverFulfill = YES;
    @synchronized(self._pendingExpectations) {
        [self._pendingExpectations addObject:expectation];
    }
    return expectation;
}

- (void)waitForExpectationsWithTimeout:(NSTimeInterval)seconds
                               handler:(XCWaitCompletionHandler)handler {
    Expectations* all = nil;
    @synchronized(self._pendingExpectations) {
        all = [self._pendingExpectations copy];
        [self._pendingExpectations removeAllObjects];
    }
    NSString* failure = waitFor(all, seconds, false);
    if (handler != nil) {
        handler(failure == nil ? nil
                               : [NSError errorWithDomain:XCTestErrorDomain
                                                     code:0
                                                 userInfo:@{NSLocalizedDescriptionKey : failure}]);
    }
    if (failure != nil) {
        recordFailure(failure);
    }
}

- (void)waitForExpectations:(Expectations*)expectations timeout:(NSTimeInterval)seconds {
    [self waitForExpectations:expectations timeout:seconds enforceOrder:NO];
}

- (void)waitForExpectations:(Expectations*)expectations
                    timeout:(NSTimeInterval)seconds
               enforceOrder:(BOOL)isOrdered {
    @synchronized(self._pendingExpectations) {
        for (XCTestExpectation* each in expectations) {
            [self._pendingExpectations removeObjectIdenticalTo:each];
        }
    }
    if (NSString* failure = waitFor(expectations, seconds, isOrdered)) {
        recordFailure(failure);
    }
}

@end
