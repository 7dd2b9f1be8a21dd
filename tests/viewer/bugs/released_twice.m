// Without ARC. The string was autoreleased already.
#import <Foundation/Foundation.h>

int main(void) {
    @autoreleasepool {
        NSString* greeting = [NSString stringWithFormat:@"Hello, visitor number %d", 7];
        NSLog(@"%@", greeting);
        [greeting release];
    }
}
