// One test: its set-up and teardown, and its failures.
#import <XCTest/XCTestCase.h>

#import <objc/message.h>
#import <objc/runtime.h>

#include <cmath>
#include <exception>
#include <mutex>

#include "frameworks/CoreFoundation/run_loop.hpp"
#include "frameworks/Foundation/support.hpp"
#include "frameworks/XCTest/test_run.hpp"

using namespace miniobjc::frameworks;

namespace {

/// Any thread may fail an assertion.
constinit std::mutex runLock;
constinit Tally total;
constinit void* runningTest = nullptr;
constinit thread_local bool isTestThread = false;

XCTestCase* running() {
    const std::lock_guard guard(runLock);
    return (__bridge XCTestCase*)runningTest;
}

void setRunning(XCTestCase* test) {
    const std::lock_guard guard(runLock);
    runningTest = (__bridge void*)test;
    isTestThread = test != nil;
}

void countFailure(NSString* test, NSString* text, NSString* file, NSUInteger line,
                  bool isExpected) {
    reportLine(formatted("%s:%lu: error: %s : ", textOf(file).c_str(), line, textOf(test).c_str()) +
               textOf(text));
    const std::lock_guard guard(runLock);
    ++total.failures;
    total.unexpected += isExpected ? 0 : 1;
}

/// For a failure that is noticed outside the test's own code, with nothing left to end.
void recordAndGoOn(NSString* text, bool isExpected) {
    @try {
        recordFailure(text, "<unknown>", 0, isExpected);
    } @catch (_XCTestInterruption*) {
    }
}

}  // namespace

namespace miniobjc::frameworks {

void reportLine(std::string_view line) {
    fputs((std::string(line) + '\n').c_str(), stdout);
    fflush(stdout);
}

Tally tally() {
    const std::lock_guard guard(runLock);
    return total;
}

void recordFailure(NSString* text, const char* file, int line, bool isExpected) {
    if (XCTestCase* test = running()) {
        [test recordFailureWithDescription:text
                                    inFile:stringOf(file)
                                    atLine:line
                                  expected:isExpected];
    } else {
        countFailure(@"(no test)", text, stringOf(file), line, isExpected);
    }
}

[[noreturn]] static void interruptTest() {
    // One for all, since a test under ARC that catches and rethrows it never releases it.
    static const id interruption = [_XCTestInterruption new];
    @throw interruption;
}

void skipTest(NSString* text, const char* file, int line) {
    reportLine(formatted("%s:%d: %s : ", file, line, textOf(running().name).c_str()) +
               textOf(text));
    {
        const std::lock_guard guard(runLock);
        total.skipped += isTestThread ? 1 : 0;
    }
    interruptTest();
}

bool survives(void(NS_NOESCAPE ^ step)(void)) {
    NSString* failure = nil;
    try {
        @try {
            @autoreleasepool {
                step();
            }
            return true;
        } @catch (_XCTestInterruption*) {
            return false;
        } @catch (NSException* exception) {
            failure = [NSString stringWithFormat:@"%@ (%@)", exception.reason, exception.name];
        } @catch (id object) {
            failure = [NSString stringWithFormat:@"caught %@", object];
        }
    } catch (const std::exception& exception) {
        failure = [@"caught a C++ exception: " stringByAppendingString:stringOf(exception.what())];
    } catch (...) {
        failure = @"caught an unknown exception";
    }
    recordAndGoOn(failure, false);
    return false;
}

void runTest(Class cls, SEL selector) {
    const std::string title =
        formatted("Test Case '-[%s %s]'", class_getName(cls), sel_getName(selector));
    reportLine(title + " started.");
    const Tally before = tally();
    const double start = uptime();
    @autoreleasepool {
        __block XCTestCase* test = nil;
        survives(^{
            setRunning(test = [cls testCaseWithSelector:selector]);
            [test invokeTest];
        });
        setRunning(nil);
    }
    const std::lock_guard guard(runLock);
    ++total.tests;
    reportLine(title + formatted(" %s (%.3f seconds).",
                                 total.failures != before.failures ? "failed"
                                 : total.skipped != before.skipped ? "skipped"
                                                                   : "passed",
                                 uptime() - start));
}

}  // namespace miniobjc::frameworks

@implementation _XCTestInterruption
@end

@implementation XCTestCase {
    SEL _selector;
    NSMutableArray* _teardownBlocks;
}

+ (instancetype)testCaseWithSelector:(SEL)selector {
    return [[self alloc] initWithSelector:selector];
}

- (instancetype)init {
    if ((self = [super init])) {
        _continueAfterFailure = YES;
        _teardownBlocks = [NSMutableArray new];
        __pendingExpectations = [NSMutableArray new];
    }
    return self;
}

- (instancetype)initWithSelector:(SEL)selector {
    if ((self = [self init])) {
        _selector = selector;
    }
    return self;
}

- (NSString*)name {
    return [NSString stringWithFormat:@"-[%@ %s]", self.class, sel_getName(_selector)];
}

+ (void)setUp {
}

+ (void)tearDown {
}

- (BOOL)setUpWithError:(NSError**)error {
    return YES;
}

- (void)setUp {
}

- (void)tearDown {
}

- (BOOL)tearDownWithError:(NSError**)error {
    return YES;
}

- (void)addTeardownBlock:(void (^)(void))block {
    if (checkBlock(self, _cmd, block)) {
        @synchronized(_teardownBlocks) {
            [_teardownBlocks addObject:block];
        }
    }
}

- (void (^)(void))_takeTeardownBlock {
    @synchronized(_teardownBlocks) {
        void (^block)(void) = _teardownBlocks.lastObject;
        if (block != nil) {
            [_teardownBlocks removeLastObject];
        }
        return block;
    }
}

- (void)invokeTest {
    const bool hasFinished = survives(^{
        if (NSError* error = nil; ![self setUpWithError:&error]) {
            recordFailure([NSString stringWithFormat:@"setUpWithError: gave %@", error]);
            miniobjc::frameworks::interruptTest();
        }
        [self setUp];
        reinterpret_cast<void (*)(id, SEL)>(objc_msgSend)(self, self->_selector);
    });
    if (hasFinished && __pendingExpectations.count != 0) {
        NSArray* names = [__pendingExpectations valueForKey:@"expectationDescription"];
        recordAndGoOn([NSString stringWithFormat:@"Failed due to unwaited expectation%s '%@'.",
                                                 names.count == 1 ? "" : "s",
                                                 [names componentsJoinedByString:@"', '"]],
                      true);
    }
    while (void (^block)(void) = [self _takeTeardownBlock]) {
        survives(block);
    }
    survives(^{
        [self tearDown];
    });
    survives(^{
        if (NSError* error = nil; ![self tearDownWithError:&error]) {
            recordFailure([NSString stringWithFormat:@"tearDownWithError: gave %@", error]);
        }
    });
}

- (void)recordFailureWithDescription:(NSString*)description
                              inFile:(NSString*)file
                              atLine:(NSUInteger)line
                            expected:(BOOL)expected {
    XCTSourceCodeLocation* location = [[XCTSourceCodeLocation alloc] initWithFilePath:file
                                                                           lineNumber:line];
    [self recordIssue:[[XCTIssue alloc] initWithType:expected ? XCTIssueTypeAssertionFailure
                                                              : XCTIssueTypeUncaughtException
                                  compactDescription:description
                                 detailedDescription:nil
                                   sourceCodeContext:[[XCTSourceCodeContext alloc]
                                                         initWithLocation:location]
                                     associatedError:nil
                                         attachments:@[]]];
}

- (void)recordIssue:(XCTIssue*)issue {
    XCTSourceCodeLocation* location = issue.sourceCodeContext.location;
    countFailure(self.name, issue.compactDescription,
                 location != nil ? location._path : @"<unknown>", location.lineNumber,
                 issue.type != XCTIssueTypeUncaughtException);
    if (!self.continueAfterFailure && isTestThread) {
        miniobjc::frameworks::interruptTest();
    }
}

- (void)measureBlock:(void(NS_NOESCAPE ^)(void))block {
    if (!checkBlock(self, _cmd, block)) {
        return;
    }
    constexpr int rounds = 10;
    double sum = 0;
    double squares = 0;
    std::string values;
    for (int round = 0; round < rounds; ++round) {
        const double start = uptime();
        @autoreleasepool {
            block();
        }
        const double seconds = uptime() - start;
        sum += seconds;
        squares += seconds * seconds;
        values += formatted("%s%f", round == 0 ? "" : ", ", seconds);
    }
    const double mean = sum / rounds;
    const double deviation = std::sqrt(std::fmax(0, squares / rounds - mean * mean));
    reportLine(formatted("Test Case '%s' measured [Time, seconds] average: %.3f, relative standard "
                         "deviation: %.3f%%, values: [%s]",
                         textOf(self.name).c_str(), mean, mean > 0 ? 100 * deviation / mean : 0,
                         values.c_str()));
}

@end
