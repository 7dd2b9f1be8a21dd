// The Objective-C half of subject.cpp.
#import <Foundation/Foundation.h>

@interface Cat : NSObject
@end
@implementation Cat
@end

void stopInObjectiveC(void) {
    Cat* tom = [Cat new];          // <Cat 0x..., count 1>
    id anything = [NSObject new];  // <NSObject 0x..., count 1>
    id nothing = nil;              // nil
    Class cls = [Cat class];       // class Cat
    SEL purr = @selector(purr);    // @selector(purr)
    NSNumber* answer = @42;        // <__NSCFNumber tagged, value 42>
    NSNumber* debt = @-7;          // <__NSCFNumber tagged, value -7>
    NSString* word = [@"a" stringByAppendingString:@"b"];  // <NSTaggedPointerString tagged, payload 0x62612>
    Cat* popular = [Cat new];                 // <Cat 0x..., count 129 + side table>
    for (int count = 1; count < 257; count++) {
        CFRetain((__bridge CFTypeRef)popular);
    }
    __builtin_trap();
}
