// Numbers as text. Each case names its own locale.
#import "CollectionSupport.h"

static NSNumberFormatter* numberFormatterOf(NSString* locale, NSNumberFormatterStyle style) {
    NSNumberFormatter* formatter = [NSNumberFormatter new];
    formatter.locale = [NSLocale localeWithLocaleIdentifier:locale];
    formatter.numberStyle = style;
    return formatter;
}

@interface NSNumberFormatterTests : XCTestCase
@end

@implementation NSNumberFormatterTests

- (void)testNoStyleWritesWholeNumbersAndReadsAny {
    NSNumberFormatter* plain = numberFormatterOf(@"en_US", NSNumberFormatterNoStyle);
    XCTAssertEqualObjects([plain stringFromNumber:@1234.5678], @"1235");
    XCTAssertEqualObjects([plain stringFromNumber:@0], @"0");
    XCTAssertEqualObjects([plain stringFromNumber:@ULLONG_MAX], @"18446744073709551615");
    XCTAssertEqualObjects([plain stringFromNumber:@(NAN)], @"NaN");
    XCTAssertNil([plain stringForObjectValue:@"1"]);
    XCTAssertEqualObjects([plain numberFromString:@"-12.5"], @-12.5);
    XCTAssertEqual([plain numberFromString:@"9007199254740993"].longLongValue, 9007199254740993);
    XCTAssertEqual([plain numberFromString:@"100000000000000000000"].doubleValue, 1e20);
}

- (void)testTheDecimalStyleFollowsTheLocale {
    NSNumberFormatter* formatter = numberFormatterOf(@"en_US", NSNumberFormatterDecimalStyle);
    XCTAssertEqualObjects([formatter stringFromNumber:@1234.5678], @"1,234.568");
    formatter.locale = [NSLocale localeWithLocaleIdentifier:@"de_DE"];
    XCTAssertEqualObjects([formatter numberFromString:@"1.234,5"], @1234.5);
    formatter.locale = nil;
    XCTAssertEqualObjects(formatter.locale, NSLocale.currentLocale);
}

- (void)testEachKindOfNumberKeepsItsDigits {
    NSNumberFormatter* formatter = numberFormatterOf(@"en_US", NSNumberFormatterDecimalStyle);
    NSNumber* decimal = [NSDecimalNumber decimalNumberWithString:@"123456789012345.678"];
    XCTAssertEqualObjects([formatter stringFromNumber:decimal], @"123,456,789,012,345.678");
    XCTAssertEqualObjects([formatter stringFromNumber:NSDecimalNumber.notANumber], @"NaN");
    XCTAssertEqualObjects([formatter stringFromNumber:@-9007199254740993], @"-9,007,199,254,740,993");
    XCTAssertEqualObjects([formatter stringFromNumber:@1234567.125f], @"1,234,567.125");
}

- (void)testAllOfTheTextMustBeANumber {
    NSNumberFormatter* formatter = numberFormatterOf(@"en_US", NSNumberFormatterDecimalStyle);
    XCTAssertEqualObjects([formatter numberFromString:@" 42 "], @42);
    XCTAssertNil([formatter numberFromString:@"42.69abc"]);
    XCTAssertNil([formatter numberFromString:@""]);
    XCTAssertTrue(formatter.allowsFloats);
    formatter.allowsFloats = NO;
    XCTAssertNil([formatter numberFromString:@"42.69"]);
}

@end
