// An iOS application whose tap recognizer carries a string. miniobjc starts it and taps it once.
#import "UITapGestureRecognizer+Message.h"

@interface ViewController : UIViewController
@end

@implementation ViewController

- (void)viewDidLoad {
    [super viewDidLoad];
    UITapGestureRecognizer* tap =
        [[UITapGestureRecognizer alloc] initWithTarget:self action:@selector(tapped:)];
    tap.message = @"Hello from the recognizer";
    [self.view addGestureRecognizer:tap];
}

- (void)tapped:(UITapGestureRecognizer*)tap {
    NSLog(@"tapped: %@", tap.message);
}

@end

int main(int argc, char* argv[]) {
    return UIApplicationMain(argc, argv, nil, nil);
}
