// The classes that are there to be subclassed: coders, formatters and value transformers.
#import <Foundation/NSCoder.h>
#import <Foundation/NSValueTransformer.h>

#include "frameworks/Foundation/support.hpp"

using namespace miniobjc::frameworks;

static void refuseAsAbstract(id self, SEL selector) {
    refuse(self, selector, miniobjc::ErrorKind::MissingMethod,
           "method only defined for abstract class. Define it in a subclass!");
}

@implementation NSCoder

- (void)encodeObject:(id)object forKey:(NSString*)key {
    refuseAsAbstract(self, _cmd);
}

- (id)decodeObjectForKey:(NSString*)key {
    refuseAsAbstract(self, _cmd);
    return nil;
}

- (BOOL)containsValueForKey:(NSString*)key {
    return [self decodeObjectForKey:key] != nil;
}

- (id)decodeObjectOfClass:(Class)cls forKey:(NSString*)key {
    id object = [self decodeObjectForKey:key];
    return [object isKindOfClass:cls] ? object : nil;
}

#define CODED_AS_NUMBER(Name, Type, getter)                     \
    -(void)encode##Name : (Type)value forKey : (NSString*)key { \
        [self encodeObject:@(value) forKey:key];                \
    }                                                           \
    -(Type)decode##Name##ForKey : (NSString*)key {              \
        return [[self decodeObjectForKey:key] getter];          \
    }

CODED_AS_NUMBER(Bool, BOOL, boolValue)
CODED_AS_NUMBER(Int, int, intValue)
CODED_AS_NUMBER(Int64, int64_t, longLongValue)
CODED_AS_NUMBER(Integer, NSInteger, integerValue)
CODED_AS_NUMBER(Float, float, floatValue)
CODED_AS_NUMBER(Double, double, doubleValue)

@end

@implementation NSFormatter

- (NSString*)stringForObjectValue:(id)value {
    refuseAsAbstract(self, _cmd);
    return nil;
}

@end

@implementation NSValueTransformer

+ (BOOL)allowsReverseTransformation {
    return YES;
}

- (id)transformedValue:(id)value {
    return value;
}

- (id)reverseTransformedValue:(id)value {
    if (![self.class allowsReverseTransformation]) {
        refuse(self, _cmd, miniobjc::ErrorKind::Inconsistency,
               "this transformer is not reversible");
        return nil;
    }
    return [self transformedValue:value];
}

@end
