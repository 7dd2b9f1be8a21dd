// The clock means to stop its timer in dealloc.
#import <Foundation/Foundation.h>

@interface Clock : NSObject
@property NSTimer* timer;
@end

@implementation Clock
- (void)start {
    self.timer = [NSTimer scheduledTimerWithTimeInterval:60
                                                  target:self
                                                selector:@selector(tick:)
                                                userInfo:nil
                                                 repeats:YES];
}
- (void)tick:(NSTimer*)timer {
    NSLog(@"tick");
}
- (void)dealloc {
    [self.timer invalidate];
}
@end

int main(void) {
    @autoreleasepool {
        Clock* clock = [Clock new];
        [clock start];
    }
}
