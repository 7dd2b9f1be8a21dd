// Key-value coding itself is in observing/.
#import <Foundation/NSKeyValueCoding.h>

NSString* const NSUndefinedKeyException = @"NSUnknownKeyException";
