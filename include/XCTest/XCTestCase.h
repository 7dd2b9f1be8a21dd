// A test is a method of a subclass of XCTestCase whose name begins with "test", and which takes
// nothing and returns nothing. Each runs on an instance of its own.
#pragma once

#include <XCTest/XCTIssue.h>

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

@interface XCTestCase : NSObject

+ (instancetype)testCaseWithSelector:(SEL)selector;
- (instancetype)initWithSelector:(SEL)selector;
/// "-[DogTests testBark]"
@property (readonly, copy) NSString* name;

/// Before the first test of the class, and after its last.
+ (void)setUp;
+ (void)tearDown;

// Around each test, in this order. The blocks run newest first.
- (BOOL)setUpWithError:(NSError**)error;
- (void)setUp;
- (void)addTeardownBlock:(void (^)(void))block;
- (void)tearDown;
- (BOOL)tearDownWithError:(NSError**)error;
/// Does all of that. Override it to wrap a test.
- (void)invokeTest;

/// With NO, the first failure on the test's own thread ends it.
@property BOOL continueAfterFailure;
/// Every failure comes here.
- (void)recordIssue:(XCTIssue*)issue;
/// `expected` is NO for an exception.
- (void)recordFailureWithDescription:(NSString*)description
                              inFile:(NSString*)file
                              atLine:(NSUInteger)line
                            expected:(BOOL)expected;

/// Runs the block ten times, and reports how long it took.
- (void)measureBlock:(void(NS_NOESCAPE ^)(void))block;

@end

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
