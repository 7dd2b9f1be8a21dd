#import "Base.h"

struct Pair {
    long number;
    id object;
};

struct Wide {
    _Alignas(32) long number;
};

@interface Derived : Base
@end

@implementation Derived {
    signed char small;  // A plain char is unsigned on AArch64.
    Base* strong;
    __weak id weak;
    __unsafe_unretained id unretained;
    struct Pair pair;
    struct Wide wide;
}
- (instancetype)init {
    self = [super init];
    small = 1;
    pair.number = wide.number = -1;
    return self;
}
- (id)putInStruct:(id)object {
    pair.object = object;
    return nil;
}
@end

@protocol Counted
@optional
+ (int)count;
@end

@protocol Named <Counted>
@property int serial;
@optional
@property int nickname;
@end

@interface Described : NSObject <Named>
@property (nonatomic, copy) Base* name;
@property (readonly, getter=isOn) int on;
@property (nonatomic, strong, setter=put:) id thing;
@property (weak) id delegate;
@property (class, readonly) int shared;
@end

@implementation Described
@dynamic thing;
@synthesize serial;
+ (int)shared {
    return 0;
}
+ (id)protocol {
    return @protocol(Named);
}
@end
