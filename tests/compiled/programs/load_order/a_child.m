// [LOAD-1] [LOAD-2] [CAT-2] Linked first, but a superclass loads first, and categories last.
#import "Classes.h"

@implementation Parent (Early)
+ (void)load {
    puts("+load Parent(Early)");
}
- (const char*)contested {
    return "Early";
}
@end

@implementation Child
+ (void)load {
    Method method = class_getInstanceMethod(self, sel_registerName("contested"));
    printf("+load Child: categories are attached: %d\n", method != NULL);
}
@end

@implementation Quiet
@end
