#import <objc/NSObject.h>

/// C++ defines this class.
@interface Animal : NSObject
@property (nonatomic) int age;
- (id)mirror:(id)object;
- (id)newFriend;
- (int)legs;
@end
MINIOBJC_CXX_CLASS(Animal);

@interface Dog : Animal
@property (nonatomic, strong) id toy;
@property (nonatomic) double weight;
@end
