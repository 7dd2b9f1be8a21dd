#import "FFPerson.h"

@interface FFPerson (Inspection)

/// Logs what the object says that it is, and what the runtime knows.
- (void)showWithLabel:(NSString*)label;

@end
