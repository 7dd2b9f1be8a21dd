// Exceptions and assertions. @catch also sees the runtime's own errors as NSExceptions.
#pragma once

#include <Foundation/NSDictionary.h>
#include <Foundation/NSString.h>

NS_ASSUME_NONNULL_BEGIN

typedef NSString* NSExceptionName;

FOUNDATION_EXPORT NSExceptionName const NSGenericException;
FOUNDATION_EXPORT NSExceptionName const NSRangeException;
FOUNDATION_EXPORT NSExceptionName const NSInvalidArgumentException;
FOUNDATION_EXPORT NSExceptionName const NSInternalInconsistencyException;

@interface NSException : NSObject <NSCopying>

+ (NSException*)exceptionWithName:(NSExceptionName)name
                           reason:(nullable NSString*)reason
                         userInfo:(nullable NSDictionary*)userInfo;
- (instancetype)initWithName:(NSExceptionName)name
                      reason:(nullable NSString*)reason
                    userInfo:(nullable NSDictionary*)userInfo;

@property (readonly, copy) NSExceptionName name;
@property (nullable, readonly, copy) NSString* reason;
@property (nullable, readonly, copy) NSDictionary* userInfo;

- (void)raise;
+ (void)raise:(NSExceptionName)name format:(NSString*)format, ... NS_FORMAT_FUNCTION(2, 3);
+ (void)raise:(NSExceptionName)name
       format:(NSString*)format
    arguments:(va_list)arguments NS_FORMAT_FUNCTION(2, 0);

@end

typedef void NSUncaughtExceptionHandler(NSException* exception);

/// The handler runs just before an exception that nothing catches ends the program.
FOUNDATION_EXPORT void NSSetUncaughtExceptionHandler(NSUncaughtExceptionHandler* _Nullable handler);
FOUNDATION_EXPORT NSUncaughtExceptionHandler* _Nullable NSGetUncaughtExceptionHandler(void);

/// Logs the place, and raises NSInternalInconsistencyException.
FOUNDATION_EXPORT void miniobjc_failAssertion(const char* function, const char* file, int line,
                                              NSString* _Nullable format, ...)
    NS_FORMAT_FUNCTION(4, 5) __attribute__((noreturn));

#ifdef NS_BLOCK_ASSERTIONS
#define NSCAssert(condition, ...) ((void)0)
#else
#define NSCAssert(condition, ...) \
    ((condition) ? (void)0 : miniobjc_failAssertion(__func__, __FILE_NAME__, __LINE__, __VA_ARGS__))
#endif
#define NSCParameterAssert(condition) \
    NSCAssert(condition, @"Invalid parameter not satisfying: %s", #condition)

#define NSAssert NSCAssert
#define NSAssert1 NSCAssert
#define NSAssert2 NSCAssert
#define NSAssert3 NSCAssert
#define NSAssert4 NSCAssert
#define NSAssert5 NSCAssert
#define NSCAssert1 NSCAssert
#define NSCAssert2 NSCAssert
#define NSCAssert3 NSCAssert
#define NSCAssert4 NSCAssert
#define NSCAssert5 NSCAssert
#define NSParameterAssert NSCParameterAssert

NS_ASSUME_NONNULL_END
