// The keeper never goes home.
#import <Foundation/Foundation.h>

@interface Keeper : NSObject
@property(copy) NSString* name;
@property(copy) void (^onFeed)(void);
@property int meals;
@end

@implementation Keeper
- (void)startShift {
    self.onFeed = ^{
        self.meals += 1;
        NSLog(@"%@ has served %d", self.name, self.meals);
    };
}
- (void)dealloc {
    NSLog(@"going home");
}
@end

int main(void) {
    @autoreleasepool {
        Keeper* keeper = [[Keeper alloc] init];
        keeper.name = @"Sam";
        [keeper startShift];
        keeper.onFeed();
    }
    return 0;
}
