// The assertions. Each evaluates its expressions once, and may end with a format and its arguments.
// They speak to the test that is running, so they work in any function and on any thread.
#pragma once

#include <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN

// For the macros. `format` is the user's, and is empty if there is none.
FOUNDATION_EXPORT void _XCTFail(const char* file, int line, NSString* text, NSString* format, ...);
/// `exception` is nil for one that is no object.
FOUNDATION_EXPORT void _XCTFailByThrowing(const char* file, int line, NSString* text,
                                          id _Nullable exception, NSString* format, ...);
FOUNDATION_EXPORT void _XCTSkip(const char* file, int line, NSString* format, ...)
    __attribute__((noreturn));
/// Throws `exception` again if it is the one that ends a test.
FOUNDATION_EXPORT void _XCTLetInterruptionPass(id exception);
FOUNDATION_EXPORT NSString* _XCTDescribeValue(const void* value, const char* type, size_t size);

NS_ASSUME_NONNULL_END

// `steps` sets _xctFailure to what went wrong. It is reported outside the @try, since that may
// throw.
#define _XCT_CHECK(claim, steps, ...)                                                            \
    do {                                                                                         \
        NSString* _xctFailure = nil;                                                             \
        @try {                                                                                   \
            steps;                                                                               \
        } @catch (id _xctThrown) {                                                               \
            _XCTFailByThrowing(__FILE__, __LINE__, @"(" claim ")", _xctThrown, @"" __VA_ARGS__); \
        } @catch (...) {                                                                         \
            _XCTFailByThrowing(__FILE__, __LINE__, @"(" claim ")", nil, @"" __VA_ARGS__);        \
        }                                                                                        \
        if (_xctFailure != nil) {                                                                \
            _XCTFail(__FILE__, __LINE__,                                                         \
                     [@"(" claim ") failed" stringByAppendingString:_xctFailure],                \
                     @"" __VA_ARGS__);                                                           \
        }                                                                                        \
    } while (0)

#define _XCT_FAIL_IF(condition, ...) \
    _xctFailure = (condition) ? [NSString stringWithFormat:__VA_ARGS__] : nil
#define _XCT_SHOW(value) \
    _XCTDescribeValue((const void*)&value, @encode(__typeof__(value)), sizeof value)

// `fails` is in terms of _xctOne and _xctOther.
#define _XCT_COMPARE(one, other, fails, verdict)                                    \
    ({                                                                              \
        __typeof__(one) _xctOne = (one);                                            \
        __typeof__(other) _xctOther = (other);                                      \
        _XCT_FAIL_IF(fails, @": (\"%@\") " verdict " (\"%@\")", _XCT_SHOW(_xctOne), \
                     _XCT_SHOW(_xctOther));                                         \
    })
#define _XCT_COMPARE_OBJECTS(one, other, fails, verdict)                             \
    ({                                                                               \
        id _xctOne = (one);                                                          \
        id _xctOther = (other);                                                      \
        _XCT_FAIL_IF(fails, @": (\"%@\") " verdict " (\"%@\")", _xctOne, _xctOther); \
    })
#define _XCT_COMPARE_ROUGHLY(one, other, accuracy, isWanted, verdict)                          \
    ({                                                                                         \
        __typeof__(one) _xctOne = (one);                                                       \
        __typeof__(other) _xctOther = (other);                                                 \
        __typeof__(accuracy) _xctAccuracy = (accuracy);                                        \
        const bool _xctIsNear =                                                                \
            _xctOne == _xctOther ||                                                            \
            (_xctOne < _xctOther ? _xctOther - _xctOne : _xctOne - _xctOther) <= _xctAccuracy; \
        _XCT_FAIL_IF(_xctIsNear != isWanted, @": (\"%@\") " verdict " (\"%@\") +/- (\"%@\")",  \
                     _XCT_SHOW(_xctOne), _XCT_SHOW(_xctOther), _XCT_SHOW(_xctAccuracy));       \
    })

// `isMeant` says whether _xctCaught, which is nil for an exception that is no object, is the one
// meant.
#define _XCT_THROWING(expression, isMeant, isWanted)                           \
    ({                                                                         \
        id _xctCaught = nil;                                                   \
        bool _xctThrew = true;                                                 \
        @try {                                                                 \
            (void)(expression);                                                \
            _xctThrew = false;                                                 \
        } @catch (id _xctException) {                                          \
            _XCTLetInterruptionPass(_xctCaught = _xctException);               \
        } @catch (...) {                                                       \
        }                                                                      \
        _XCT_FAIL_IF((_xctThrew && (isMeant)) != isWanted,                     \
                     _xctThrew ? @": throwing \"%@\"" : @"%@",                 \
                     _xctThrew ? _xctCaught ?: @"an unknown exception" : @""); \
    })
#define _XCT_IS_A(Kind) [_xctCaught isKindOfClass:[Kind class]]
#define _XCT_IS_NAMED(Kind, wanted) (_XCT_IS_A(Kind) && [[(Kind*)_xctCaught name] isEqual:(wanted)])

#define XCTFail(...) _XCTFail(__FILE__, __LINE__, @"failed", @"" __VA_ARGS__)

#define XCTAssert(value, ...) \
    _XCT_CHECK("(" #value ") is true", _xctFailure = (value) ? nil : @"", __VA_ARGS__)
#define XCTAssertTrue(value, ...) \
    _XCT_CHECK("(" #value ") is true", _xctFailure = (value) ? nil : @"", __VA_ARGS__)
#define XCTAssertFalse(value, ...) \
    _XCT_CHECK("(" #value ") is false", _xctFailure = (value) ? @"" : nil, __VA_ARGS__)
#define XCTAssertNil(value, ...)                              \
    _XCT_CHECK("(" #value ") == nil", id _xctValue = (value); \
               _XCT_FAIL_IF(_xctValue != nil, @": \"%@\"", _xctValue), __VA_ARGS__)
#define XCTAssertNotNil(value, ...)                           \
    _XCT_CHECK("(" #value ") != nil", id _xctValue = (value); \
               _xctFailure = _xctValue != nil ? nil : @"", __VA_ARGS__)

#define XCTAssertEqualObjects(one, other, ...)                                                     \
    _XCT_CHECK(                                                                                    \
        "(" #one ") equal to (" #other ")",                                                        \
        _XCT_COMPARE_OBJECTS((one), (other), _xctOne != _xctOther && ![_xctOne isEqual:_xctOther], \
                             "is not equal to"),                                                   \
        __VA_ARGS__)
#define XCTAssertNotEqualObjects(one, other, ...)                                                 \
    _XCT_CHECK(                                                                                   \
        "(" #one ") not equal to (" #other ")",                                                   \
        _XCT_COMPARE_OBJECTS((one), (other), _xctOne == _xctOther || [_xctOne isEqual:_xctOther], \
                             "is equal to"),                                                      \
        __VA_ARGS__)
#define XCTAssertIdentical(one, other, ...)                                                       \
    _XCT_CHECK("(" #one ") identical to (" #other ")",                                            \
               _XCT_COMPARE_OBJECTS((one), (other), _xctOne != _xctOther, "is not identical to"), \
               __VA_ARGS__)
#define XCTAssertNotIdentical(one, other, ...)                                                \
    _XCT_CHECK("(" #one ") not identical to (" #other ")",                                    \
               _XCT_COMPARE_OBJECTS((one), (other), _xctOne == _xctOther, "is identical to"), \
               __VA_ARGS__)

#define XCTAssertEqual(one, other, ...)                                                  \
    _XCT_CHECK("(" #one ") equal to (" #other ")",                                       \
               _XCT_COMPARE((one), (other), !(_xctOne == _xctOther), "is not equal to"), \
               __VA_ARGS__)
#define XCTAssertNotEqual(one, other, ...)             \
    _XCT_CHECK("(" #one ") not equal to (" #other ")", \
               _XCT_COMPARE((one), (other), _xctOne == _xctOther, "is equal to"), __VA_ARGS__)
#define XCTAssertGreaterThan(one, other, ...)                                               \
    _XCT_CHECK("(" #one ") greater than (" #other ")",                                      \
               _XCT_COMPARE((one), (other), !(_xctOne > _xctOther), "is not greater than"), \
               __VA_ARGS__)
#define XCTAssertGreaterThanOrEqual(one, other, ...)               \
    _XCT_CHECK("(" #one ") greater than or equal to (" #other ")", \
               _XCT_COMPARE((one), (other), !(_xctOne >= _xctOther), "is less than"), __VA_ARGS__)
#define XCTAssertLessThan(one, other, ...)                                               \
    _XCT_CHECK("(" #one ") less than (" #other ")",                                      \
               _XCT_COMPARE((one), (other), !(_xctOne < _xctOther), "is not less than"), \
               __VA_ARGS__)
#define XCTAssertLessThanOrEqual(one, other, ...)                                        \
    _XCT_CHECK("(" #one ") less than or equal to (" #other ")",                          \
               _XCT_COMPARE((one), (other), !(_xctOne <= _xctOther), "is greater than"), \
               __VA_ARGS__)
#define XCTAssertEqualWithAccuracy(one, other, accuracy, ...)                             \
    _XCT_CHECK("(" #one ") equal to (" #other ") +/- (" #accuracy ")",                    \
               _XCT_COMPARE_ROUGHLY((one), (other), (accuracy), true, "is not equal to"), \
               __VA_ARGS__)
#define XCTAssertNotEqualWithAccuracy(one, other, accuracy, ...)                       \
    _XCT_CHECK("(" #one ") not equal to (" #other ") +/- (" #accuracy ")",             \
               _XCT_COMPARE_ROUGHLY((one), (other), (accuracy), false, "is equal to"), \
               __VA_ARGS__)

#define XCTAssertThrows(expression, ...) \
    _XCT_CHECK("(" #expression ") throws", _XCT_THROWING((expression), true, true), __VA_ARGS__)
#define XCTAssertThrowsSpecific(expression, Kind, ...) \
    _XCT_CHECK("(" #expression ") throws <" #Kind ">", \
               _XCT_THROWING((expression), _XCT_IS_A(Kind), true), __VA_ARGS__)
#define XCTAssertThrowsSpecificNamed(expression, Kind, named, ...) \
    _XCT_CHECK("(" #expression ") throws <" #Kind ", " #named ">", \
               _XCT_THROWING((expression), _XCT_IS_NAMED(Kind, named), true), __VA_ARGS__)
#define XCTAssertNoThrow(expression, ...)                                                    \
    _XCT_CHECK("(" #expression ") does not throw", _XCT_THROWING((expression), true, false), \
               __VA_ARGS__)
#define XCTAssertNoThrowSpecific(expression, Kind, ...)        \
    _XCT_CHECK("(" #expression ") does not throw <" #Kind ">", \
               _XCT_THROWING((expression), _XCT_IS_A(Kind), false), __VA_ARGS__)
#define XCTAssertNoThrowSpecificNamed(expression, Kind, named, ...)        \
    _XCT_CHECK("(" #expression ") does not throw <" #Kind ", " #named ">", \
               _XCT_THROWING((expression), _XCT_IS_NAMED(Kind, named), false), __VA_ARGS__)

/// These end the test without failing it.
#define XCTSkip(...) _XCTSkip(__FILE__, __LINE__, @"" __VA_ARGS__)
#define XCTSkipIf(condition, ...) ((condition) ? XCTSkip(__VA_ARGS__) : (void)0)
#define XCTSkipUnless(condition, ...) ((condition) ? (void)0 : XCTSkip(__VA_ARGS__))
