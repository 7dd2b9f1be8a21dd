// A class called NAME, a category that it adds to Foundation, and a +load that uses both.
#import <Foundation/Foundation.h>

static BOOL hasLoaded;

@interface NSError (NAME)
+ (BOOL)NAME;
@end

@implementation NSError (NAME)
+ (BOOL)NAME {
    return YES;
}
@end

@interface NAME : NSError
@end

@implementation NAME
+ (void)load {
    hasLoaded = [self NAME];
}
+ (BOOL)hasLoaded {
    return hasLoaded;
}
@end
