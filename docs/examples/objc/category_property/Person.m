#import "Person.h"

@implementation Person
@end
