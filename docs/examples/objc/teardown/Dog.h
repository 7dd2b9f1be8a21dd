#import <Foundation/Foundation.h>

/// Something that says when it is deallocated.
@interface Belonging : NSObject
@property (nonatomic, copy) NSString* farewell;
@end

@interface Animal : NSObject
@end

@interface Dog : Animal
@property (nonatomic, strong) Belonging* collar;
@property (nonatomic, copy) void (^onDealloc)(Dog* dog);
@end

@interface Dog (Bone)
@property (nonatomic, strong) Belonging* bone;
@end
