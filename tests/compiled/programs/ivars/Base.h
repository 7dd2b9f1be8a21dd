#import <objc/NSObject.h>

/// Its ivars are in its @implementation, where a subclass's compiler cannot see them.
@interface Base : NSObject
- (int)checksum;
@end
