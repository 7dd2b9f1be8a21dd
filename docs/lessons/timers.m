// The run loop owns a timer, and the timer owns its target.
#import <Foundation/Foundation.h>

@interface Clock : NSObject
@property NSString* name;
@property(weak) NSTimer* timer;
@end
@implementation Clock
- (void)tick {}
- (void)startWithTarget {
    self.timer = [NSTimer scheduledTimerWithTimeInterval:60 target:self selector:@selector(tick)
                                                userInfo:nil repeats:YES];
}
- (void)startWithBlock {
    __weak Clock* weakSelf = self;
    self.timer = [NSTimer scheduledTimerWithTimeInterval:60 repeats:YES block:^(NSTimer* timer) {
        [weakSelf tick];
    }];
}
- (void)dealloc {
    printf("the %s clock goes\n", _name.UTF8String);
    [_timer invalidate];
}
@end

int main(void) {
    @autoreleasepool {
        Clock* first = [Clock new];
        first.name = @"first";
        [first startWithTarget];

        Clock* second = [Clock new];
        second.name = @"second";
        [second startWithBlock];
    }
    puts("the end");
}
