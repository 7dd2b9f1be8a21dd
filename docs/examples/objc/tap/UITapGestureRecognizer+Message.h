#import <UIKit/UIKit.h>

// An action is given only its sender, so whatever else it needs must be carried by that.
@interface UITapGestureRecognizer (Message)
@property (nonatomic, copy) NSString* message;
@end
