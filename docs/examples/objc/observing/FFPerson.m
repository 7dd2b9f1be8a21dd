#import "FFPerson.h"

@implementation FFPerson
@end
