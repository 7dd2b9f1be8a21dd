// Two classes, an override, a super call, and what a misspelt selector says.
#import "Dog.h"

int main(void) {
    @autoreleasepool {
        Animal* generic = [[Animal alloc] initWithName:@"Generic"];
        Animal* rex = [[Dog alloc] initWithName:@"Rex"];
        NSLog(@"%@", [generic speak]);
        NSLog(@"%@", [rex speak]);  // The object's class decides, not the variable's type.

        rex.age = 3;  // Dog inherits the property.
        NSLog(@"Rex is %ld", (long)rex.age);

        Animal* nobody = nil;
        NSLog(@"nil is %ld", (long)nobody.age);  // A message to nil runs nothing.

        @try {
            [rex performSelector:@selector(speek)];
        } @catch (NSException* exception) {
            NSLog(@"%@: %@", exception.name, exception.reason);
        }
    }
    return 0;
}
