// An old tutorial said that delegates are `assign`.
#import <Foundation/Foundation.h>

@interface Screen : NSObject
@end
@implementation Screen
- (void)downloadDidFinish {
    NSLog(@"done");
}
@end

@interface Download : NSObject
@property(assign) id delegate;
@end
@implementation Download
- (void)finish {
    [self.delegate downloadDidFinish];
}
@end

int main(void) {
    Download* download = [Download new];
    {
        Screen* screen = [Screen new];
        download.delegate = screen;
    }
    [download finish];
}
