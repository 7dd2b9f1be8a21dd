#import "Animal.h"

@interface Dog : Animal
@end
