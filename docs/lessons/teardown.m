// What happens between an object's last release and the freeing of its memory.
#import <Foundation/Foundation.h>
#import <objc/runtime.h>

@interface Collar : NSObject
@end
@implementation Collar
- (void)dealloc { puts("the collar (an ivar) goes"); }
@end

@interface Bone : NSObject
@end
@implementation Bone
- (void)dealloc { puts("the bone (an association) goes"); }
@end

@interface Animal : NSObject
@end
@implementation Animal
- (void)dealloc { puts("Animal's dealloc"); }
@end

@interface Dog : Animal
@property(nonatomic) Collar* collar;
@end
@implementation Dog
- (void)dealloc { puts("Dog's dealloc"); }
@end

static char boneKey;

int main(void) {
    Dog* rex = [Dog new];
    rex.collar = [Collar new];
    objc_setAssociatedObject(rex, &boneKey, [Bone new], OBJC_ASSOCIATION_RETAIN);
    __weak Dog* weak = rex;

    puts("the last owner lets go");
    rex = nil;
    printf("the weak variable is %s\n", weak ? "set" : "nil");
}
