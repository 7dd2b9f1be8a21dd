#import <UIKit/UIImage.h>

@implementation UIImage

+ (UIImage*)imageNamed:(NSString*)name {
    for (NSString* ending in @[ @"", @".imageset", @".png", @"@2x.png", @"@3x.png" ]) {
        if ([NSBundle.mainBundle pathForResource:[name stringByAppendingString:ending]
                                          ofType:nil] != nil) {
            return [self new];
        }
    }
    return nil;
}

@end
