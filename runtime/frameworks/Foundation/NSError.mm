#import <Foundation/NSError.h>

#include "frameworks/Foundation/support.hpp"

using namespace miniobjc::frameworks;

NSErrorDomain const NSCocoaErrorDomain = @"NSCocoaErrorDomain";
NSErrorDomain const NSPOSIXErrorDomain = @"NSPOSIXErrorDomain";
NSErrorUserInfoKey const NSLocalizedDescriptionKey = @"NSLocalizedDescription";
NSErrorUserInfoKey const NSUnderlyingErrorKey = @"NSUnderlyingError";
NSErrorUserInfoKey const NSLocalizedFailureReasonErrorKey = @"NSLocalizedFailureReason";
NSErrorUserInfoKey const NSLocalizedRecoverySuggestionErrorKey = @"NSLocalizedRecoverySuggestion";
NSErrorUserInfoKey const NSDebugDescriptionErrorKey = @"NSDebugDescription";

@implementation NSError

+ (instancetype)errorWithDomain:(NSErrorDomain)domain
                           code:(NSInteger)code
                       userInfo:(NSDictionary*)userInfo {
    return [[self alloc] initWithDomain:domain code:code userInfo:userInfo];
}

- (instancetype)initWithDomain:(NSErrorDomain)domain
                          code:(NSInteger)code
                      userInfo:(NSDictionary*)userInfo {
    if (!checkInstance(self, _cmd, domain, NSString.class) ||
        !checkNilOrInstance(self, _cmd, userInfo, NSDictionary.class)) {
        return nil;
    }
    if ((self = [super init])) {
        _domain = [domain copy];
        _code = code;
        _userInfo = [[NSDictionary alloc] initWithDictionary:userInfo];
    }
    return self;
}

- (id)copyWithZone:(NSZone*)zone {
    return self;
}

- (NSUInteger)hash {
    return _code;
}

- (BOOL)isEqual:(id)object {
    if (!isInstance(object, NSError.class)) {
        return NO;
    }
    NSError* other = object;
    return _code == other->_code &&
           (_domain == other->_domain || [_domain isEqual:other->_domain]) &&
           (_userInfo == other->_userInfo || [_userInfo isEqual:other->_userInfo]);
}

- (NSString*)description {
    NSString* summary = _userInfo[NSLocalizedDescriptionKey];
    summary = summary != nil ? summary : _userInfo[NSDebugDescriptionErrorKey];
    NSMutableString* text = [[NSMutableString alloc]
        initWithFormat:@"Error Domain=%@ Code=%ld \"%@\"", _domain, _code, summary];
    const char* separator = " UserInfo={";
    for (id key in _userInfo) {
        [text appendFormat:@"%s%@=%@", separator, key, _userInfo[key]];
        separator = ", ";
    }
    [text appendString:_userInfo.count > 0 ? @"}" : @""];
    return [text copy];
}

- (NSString*)localizedFailureReason {
    return _userInfo[NSLocalizedFailureReasonErrorKey];
}

- (NSString*)localizedRecoverySuggestion {
    return _userInfo[NSLocalizedRecoverySuggestionErrorKey];
}

- (NSString*)localizedDescription {
    if (NSString* given = _userInfo[NSLocalizedDescriptionKey]) {
        return given;
    }
    return [[NSString alloc]
        initWithFormat:@"The operation couldn’t be completed. (%@ error %ld.)", _domain, _code];
}

@end
