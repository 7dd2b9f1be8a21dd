// plugin
// [LOAD-3] [CAT-3]
#import "Classes.h"

@interface Inner : NSObject
@end

@implementation Inner
+ (void)load {
    __autoreleasing id pooled = [Inner new];
    printf("+load %s\n", object_getClassName(pooled));
}
- (void)dealloc {
    puts("the pool of the loads ends");
}
@end

__attribute__((weak_import))
@interface Missing : NSObject
@end

@implementation Missing (Dropped)
+ (void)load {
    puts("a category on a missing class was loaded");
}
@end
