#pragma once

#include <Foundation/Foundation.h>

@interface NSIndexPath : NSObject <NSCopying>
+ (instancetype)indexPathForRow:(NSInteger)row inSection:(NSInteger)section;
@property (nonatomic, readonly) NSInteger section, row;
@end
