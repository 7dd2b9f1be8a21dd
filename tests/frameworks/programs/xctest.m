// XCTest's report of tests that pass, fail, throw and wait, with paths and times left out.
#import <XCTest/XCTest.h>

static void boom(void) {
    [NSException raise:NSRangeException format:@"boom"];
}

@interface Assertions : XCTestCase
@end
@implementation Assertions

- (void)testAllHold {
    int evaluated = 0;
    XCTAssertEqual(++evaluated, 1);
    XCTAssert(evaluated == 1, "a C string %d", 1);
    XCTAssertFalse(NO);
    XCTAssertNil(nil);
    XCTAssertNotNil(self);
    XCTAssertEqualObjects(nil, nil);
    XCTAssertEqualObjects((@[ @1, @2 ]), (@[ @1, @2 ]));
    XCTAssertNotEqualObjects(@"a", nil);
    XCTAssertIdentical(self, self);
    XCTAssertNotIdentical([NSMutableArray new], [NSMutableArray new]);
    XCTAssertNotEqual(_cmd, @selector(init));
    XCTAssertGreaterThan(2, 1);
    XCTAssertGreaterThanOrEqual(2, 2);
    XCTAssertLessThan(1, 2);
    XCTAssertLessThanOrEqual(2, 2);
    XCTAssertEqualWithAccuracy(1U, 2U, 1U);
    XCTAssertEqualWithAccuracy(INFINITY, INFINITY, 0.1);
    XCTAssertNotEqualWithAccuracy(NAN, 1.0, 0.1);
    XCTAssertThrows([@[] objectAtIndex:0]);
    XCTAssertThrowsSpecific(boom(), NSException);
    XCTAssertThrowsSpecificNamed(boom(), NSException, NSRangeException);
    XCTAssertNoThrow([self name]);
    XCTAssertNoThrowSpecific(boom(), NSString);
    XCTAssertNoThrowSpecificNamed(boom(), NSException, NSGenericException);
}

- (void)testEachFails {
    XCTFail(@"%d%% 失败", 100);
    XCTAssertTrue(7 % 2 == 0, @"odd: %@", @7);
    XCTAssertFalse(YES);
    XCTAssertNil(@"%s");
    XCTAssertNotNil(nil);
    XCTAssertEqualObjects(@"a", @"b");
    XCTAssertNotEqualObjects(@1, @1.0);
    XCTAssertIdentical(@1, @2);
    XCTAssertNotIdentical(nil, nil);
    XCTAssertEqual(-1, 2);
    XCTAssertEqual(_cmd, @selector(init));
    XCTAssertNotEqual(0.5, 0.5);
    XCTAssertGreaterThan(1, 1);
    XCTAssertGreaterThanOrEqual(NAN, 1);
    XCTAssertLessThan(1, 1);
    XCTAssertLessThanOrEqual(2, 1);
    XCTAssertEqualWithAccuracy(1.0, 1.5, 0.25);
    XCTAssertNotEqualWithAccuracy(1, 2, 1);
    XCTAssertThrows([self name]);
    XCTAssertThrowsSpecific(boom(), NSString);
    XCTAssertThrowsSpecificNamed(boom(), NSException, NSGenericException);
    XCTAssertNoThrow(boom());
    XCTAssertNoThrowSpecific(boom(), NSException);
    XCTAssertNoThrowSpecificNamed(boom(), NSException, NSRangeException);
    XCTAssertTrue((boom(), YES));
}

- (void)testNotOne:(int)argument { XCTFail(); }
- (int)testNeither { return XCTFail(), 0; }

@end

@interface Base : XCTestCase
@property int uses;
@end
@implementation Base
- (void)testInherited { XCTAssertEqual(++self.uses, 1); }
@end

@interface Order : Base
@end
@implementation Order

+ (void)setUp { puts("+setUp"); }
+ (void)tearDown { puts("+tearDown"); }
- (void)setUp { self.continueAfterFailure = NO; }
- (void)tearDown { printf("tearDown of %s\n", self.name.UTF8String); }

- (void)testSkips {
    XCTSkipUnless(self.uses++ == 0);
    XCTSkipIf(YES, @"not today");
    XCTFail();
}

- (void)testStops {
    [self addTeardownBlock:^{ puts("added first"); }];
    [self addTeardownBlock:^{ puts("added last"); }];
    XCTAssertNoThrow(^{ XCTFail(@"once"); }());
    XCTFail(@"twice");
}

- (void)testThrows {
    self.continueAfterFailure = YES;
    [self recordIssue:[[XCTIssue alloc] initWithType:XCTIssueTypeThrownError compactDescription:@"an issue"]];
    boom();
}

@end

@interface Waiting : XCTestCase
@end
@implementation Waiting

- (void)testFulfilled {
    XCTestExpectation* twice = [self expectationWithDescription:@"twice"];
    twice.expectedFulfillmentCount = 2;
    dispatch_async(dispatch_get_global_queue(0, 0), ^{
        [twice fulfill];
        dispatch_async(dispatch_get_main_queue(), ^{ [twice fulfill]; });
    });
    [self waitForExpectationsWithTimeout:100 handler:^(NSError* error) { XCTAssertNil(error); }];
    XCTestExpectation* never = [self expectationWithDescription:@"never"];
    never.inverted = YES;
    [self waitForExpectations:@[ never ] timeout:0.01];
    __block int rounds = 0;
    [self measureBlock:^{ ++rounds; }];
    XCTAssertEqual(rounds, 10);
}

- (void)testMisused {
    [self waitForExpectationsWithTimeout:100 handler:nil];
    XCTestExpectation* first = [self expectationWithDescription:@"first"];
    XCTestExpectation* second = [self expectationWithDescription:@"second"];
    [second fulfill];
    [self waitForExpectationsWithTimeout:0.01 handler:^(NSError* error) { XCTAssertNotNil(error); }];
    [first fulfill];
    [self waitForExpectations:@[ first, second ] timeout:100 enforceOrder:YES];
    [first fulfill];
    first.inverted = YES;
    [self waitForExpectations:@[ first ] timeout:100];
    [self expectationWithDescription:@"forgotten"];
}

@end

static void run(const char* filter) {
    char* report = NULL;
    size_t size = 0;
    FILE* real = stdout;
    stdout = open_memstream(&report, &size);
    char* arguments[] = {"tests", (char*)filter};
    const int status = XCTestMain(filter != NULL ? 2 : 1, arguments);
    fclose(stdout);
    stdout = real;
    for (char* line = strtok(report, "\n"); line != NULL; line = strtok(NULL, "\n")) {
        if (strncmp(line, "Test ", 5) == 0) {  // Its name in quotes, and one word.
            *(strchr(strrchr(line, '\'') + 2, ' ') ?: strchr(line, 0)) = 0;
        } else if (line[0] == '\t') {
            *strstr(line, " in ") = 0;
        }
        if (strstr(line, "once") != NULL) {  // This one shows how they all begin.
            puts(strstr(line, "xctest.m"));
        } else if (strstr(line, "' started") == NULL) {
            puts(strstr(line, " : ") ?: line);
        }
    }
    printf("status %d\n", status);
    free(report);
}

int main(void) {
    run(NULL);
    run("Order/testInherited");
    run("Order/testMissing");
}
