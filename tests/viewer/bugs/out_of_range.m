// One step too far.
#import <Foundation/Foundation.h>

int main(void) {
    @autoreleasepool {
        NSArray* fruit = @[ @"apple", @"pear", @"plum" ];
        for (int i = 0; i <= fruit.count; i++) {
            NSLog(@"%@", fruit[i]);
        }
    }
}
