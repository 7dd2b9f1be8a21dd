// It is linked to the program, and so starts before it.
#import "Host.h"

@interface Guest : Host
@end

@implementation Guest
+ (void)load {
    puts("+load Guest");
}
@end

@implementation Host (Extra)
+ (void)load {
    printf("+load %s(Extra)\n", self.name);
}
+ (const char*)extra {
    return "the library's category";
}
@end

@interface Early : NSObject
@end

@implementation Early
+ (void)load {
    printf("+load Early sees %s\n", Host.name);
}
@end
