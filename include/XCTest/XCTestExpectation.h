// Waiting for what happens later.
#pragma once

#include <XCTest/XCTestCase.h>

NS_ASSUME_NONNULL_BEGIN

/// Something that a test waits for. Any thread may fulfill it.
@interface XCTestExpectation : NSObject

- (instancetype)initWithDescription:(NSString*)description;
@property (copy) NSString* expectationDescription;

/// Waiting then fails if it is fulfilled, and so takes the whole timeout if all is well.
@property (getter=isInverted) BOOL inverted;
@property NSUInteger expectedFulfillmentCount;
/// Whether one -fulfill too many is a failure. It is for those that a test case makes.
@property BOOL assertForOverFulfill;

- (void)fulfill;

@end

typedef void (^XCWaitCompletionHandler)(NSError* _Nullable error);
FOUNDATION_EXPORT NSString* const XCTestErrorDomain;

/// Waiting runs the thread's run loop.
@interface XCTestCase (AsynchronousTesting)

/// A test that does not wait for it fails.
- (XCTestExpectation*)expectationWithDescription:(NSString*)description;
/// For all that the test case has made and not yet waited for.
- (void)waitForExpectationsWithTimeout:(NSTimeInterval)seconds
                               handler:(nullable XCWaitCompletionHandler)handler;
- (void)waitForExpectations:(NSArray<XCTestExpectation*>*)expectations
                    timeout:(NSTimeInterval)seconds;
- (void)waitForExpectations:(NSArray<XCTestExpectation*>*)expectations
                    timeout:(NSTimeInterval)seconds
               enforceOrder:(BOOL)isOrdered;

@end

NS_ASSUME_NONNULL_END
