// The age is a number, and not a string.
#import <Foundation/Foundation.h>

int main(void) {
    @autoreleasepool {
        NSDictionary* person = @{@"name" : @"Ada", @"age" : @36};
        NSString* age = person[@"age"];
        NSLog(@"%lu digits", age.length);
    }
}
