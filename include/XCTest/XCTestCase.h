// A test is a method of a subclass of XCTestCase whose name begins with "test", and which takes
// nothing and returns nothing. Each runs on an instance of its own.
#pragma once

#include <XCTest/XCTIssue.h>

NS_ASSUME_NONNULL_BEGIN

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

NS_ASSUME_NONNULL_END

#include <XCTest/XCTestExpectation.h>
