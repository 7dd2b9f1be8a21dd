// A category can add methods to a class, but no ivars: its instances already have their size. So
// where does a category's property keep its value? Three attempts.
#import <objc/runtime.h>

#import "Button.h"
#import "Person+Weight.h"

static void tryThreePlaces(void) {
    Person* ann = [Person new];
    Person* bob = [Person new];

    NSLog(@"1. Declared, with no accessors:");
    @try {
        ann.declaredWeight = 60;
    } @catch (NSException* exception) {
        NSLog(@"   %@", exception.reason);
    }

    NSLog(@"2. Kept in a global, which all persons share:");
    ann.globalWeight = 60;
    bob.globalWeight = 80;
    NSLog(@"   Ann weighs %d, Bob weighs %d", ann.globalWeight, bob.globalWeight);

    NSLog(@"3. Kept as an association, so that each has its own:");
    ann.weight = 60;
    bob.weight = 80;
    NSLog(@"   Ann weighs %d, Bob weighs %d", ann.weight, bob.weight);
}

// The same trick gets a value past a class that has no room for it: it travels on the button.
static char messageKey;

@interface Controller : NSObject
@end

@implementation Controller

- (void)carryValueToHandler {
    NSLog(@"4. Target and action, with a copied value on the button:");
    Button* button = [Button new];
    button.target = self;
    button.action = @selector(showMessage:);

    NSMutableString* message = [@"hello" mutableCopy];
    objc_setAssociatedObject(button, &messageKey, message, OBJC_ASSOCIATION_COPY_NONATOMIC);
    [message setString:@"changed later"];
    NSLog(@"   the original is now \"%@\"", message);
    [button click];
}

- (void)showMessage:(Button*)sender {
    NSLog(@"   the handler got \"%@\"", objc_getAssociatedObject(sender, &messageKey));
}

@end

int main(void) {
    @autoreleasepool {
        tryThreePlaces();
        [[Controller new] carryValueToHandler];
    }
    return 0;
}
