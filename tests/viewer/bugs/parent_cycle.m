// Each pupil knows the school, and so the school never closes.
#import <Foundation/Foundation.h>

@class School;

@interface Pupil : NSObject
@property NSString* name;
@property School* school;
@end
@implementation Pupil
@end

@interface School : NSObject
@property NSMutableArray* pupils;
@end
@implementation School
- (void)enrol:(NSString*)name {
    Pupil* pupil = [Pupil new];
    pupil.name = name;
    [self.pupils addObject:pupil];
    pupil.school = self;
}
@end

int main(void) {
    School* school = [School new];
    school.pupils = [NSMutableArray array];
    [school enrol:@"Ada"];
    [school enrol:@"Grace"];
    NSLog(@"%lu pupils", school.pupils.count);
}
