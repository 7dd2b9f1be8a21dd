// Can a stack variable that holds a class pointer be an object? Yes, and its ivar is whatever lies
// above it in the frame. In a debug build, that is the receiver of the super call.
// flags: -O0
#import <Foundation/Foundation.h>

@interface Sark : NSObject
@property (nonatomic, copy) NSString *name;
- (void)speak;
@end
@implementation Sark
- (void)speak {
    NSLog(@"my name's %@", self.name);
}
@end

@interface Controller : NSObject
@end
@implementation Controller
- (void)viewDidLoad {
}
@end

@interface ViewController : Controller
@end
@implementation ViewController
- (void)viewDidLoad __attribute__((no_sanitize("address", "undefined"))) {
    [super viewDidLoad];
    id cls = [Sark class];
    void *obj = &cls;
    [(__bridge id)obj speak];
}
@end

int main(int argc, const char *argv[]) {
    @autoreleasepool {
        [[ViewController new] viewDidLoad];
    }
    return 0;
}
