#import <Foundation/Foundation.h>

/// It tells its target only which button was clicked.
@interface Button : NSObject

@property (nonatomic, weak) id target;
@property (nonatomic) SEL action;

- (void)click;

@end
