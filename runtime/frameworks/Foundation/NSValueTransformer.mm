#import <Foundation/NSValueTransformer.h>

#include "frameworks/Foundation/support.hpp"

using namespace miniobjc::frameworks;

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
