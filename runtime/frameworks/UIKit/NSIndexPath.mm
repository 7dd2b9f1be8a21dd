#import <UIKit/NSIndexPath.h>

@implementation NSIndexPath

+ (instancetype)indexPathForRow:(NSInteger)row inSection:(NSInteger)section {
    NSIndexPath* path = [self new];
    path->_row = row;
    path->_section = section;
    return path;
}

- (id)copyWithZone:(NSZone*)zone {
    return self;
}
- (NSUInteger)hash {
    return (NSUInteger)_section << 32 ^ _row;
}

- (BOOL)isEqual:(NSIndexPath*)other {
    return
        [other isKindOfClass:NSIndexPath.class] && other.row == _row && other.section == _section;
}

@end
