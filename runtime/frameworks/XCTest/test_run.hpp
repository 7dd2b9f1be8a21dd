// What XCTest's files share: the test that is running, and what becomes of it.
#pragma once

#import <XCTest/XCTest.h>

#include <string_view>

/// Thrown to end a test early. It is no NSException, so that the test's own @catch lets it by.
@interface _XCTestInterruption : NSObject
@end

@interface XCTSourceCodeLocation ()
@property (readonly) NSString* _path;
@end

@interface XCTestCase ()
/// Those that it has made, and has not waited for.
@property (readonly) NSMutableArray<XCTestExpectation*>* _pendingExpectations;
@end

namespace miniobjc::frameworks {

struct Tally {
    int tests = 0;
    int skipped = 0;
    int failures = 0;
    int unexpected = 0;  // Those of the failures that were exceptions.
};

/// Makes an instance, runs the test on it, and reports.
void runTest(Class cls, SEL selector);
/// Of the whole run so far.
Tally tally();

/// For the running test, if there is one. It may end that by throwing.
void recordFailure(NSString* text, const char* file = "<unknown>", int line = 0,
                   bool isExpected = true);
[[noreturn]] void skipTest(NSString* text, const char* file, int line);
/// Runs `step`. Whatever it throws is a failure, and gives false.
bool survives(void(NS_NOESCAPE ^ step)(void));

/// One line of the report, at once, so that a crash loses nothing.
void reportLine(std::string_view line);

}  // namespace miniobjc::frameworks
