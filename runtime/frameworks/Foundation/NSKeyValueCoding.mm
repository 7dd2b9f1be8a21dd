// Key-value coding itself is in observing/.
#import <Foundation/NSKeyValueCoding.h>

#import <Foundation/NSString.h>

NSString* const NSUndefinedKeyException = @"NSUnknownKeyException";
