#import <Foundation/Foundation.h>
#import <objc/runtime.h>
#import <stdio.h>

// The program has this class, and its library extends it.
@interface Host : NSObject
+ (const char*)name;
@end

@interface Host (Extra)
+ (const char*)extra;
@end
