// Key-value coding itself is in coding/key_value_coding.cpp.
#import <Foundation/NSKeyValueCoding.h>

#import <Foundation/NSString.h>

NSString* const NSUndefinedKeyException = @"NSUnknownKeyException";
