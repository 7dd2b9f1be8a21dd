#import <Foundation/NSFormatter.h>

#include "frameworks/Foundation/support.hpp"

using namespace miniobjc::frameworks;

@implementation NSFormatter

- (NSString*)stringForObjectValue:(id)value {
    refuse(self, _cmd, miniobjc::ErrorKind::MissingMethod,
           "method only defined for abstract class. Define it in a subclass!");
    return nil;
}

@end
