// A message to nil is harmless. A call of a nil block is not.
#import <Foundation/Foundation.h>

@interface Button : NSObject
@property(copy) void (^onTap)(void);
@end
@implementation Button
- (void)tap {
    self.onTap();
}
@end

int main(void) {
    Button* button = [Button new];
    [button tap];
}
