#import <UIKit/UIScene.h>

@implementation UISceneSession
- (UISceneSessionRole)role {
    return @"UIWindowSceneSessionRoleApplication";
}
@end

@implementation UISceneConnectionOptions
@end

@implementation UISceneConfiguration

- (instancetype)initWithName:(NSString*)name sessionRole:(UISceneSessionRole)role {
    if ((self = [super init])) {
        _name = [name copy];
        _role = [role copy];
    }
    return self;
}

@end

@implementation UIScene
@end

@implementation UIWindowScene
@end
