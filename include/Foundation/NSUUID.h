// An identifier that is unique because it is random.
#pragma once

#include <Foundation/NSString.h>

NS_ASSUME_NONNULL_BEGIN

@interface NSUUID : NSObject <NSCopying>
+ (instancetype)UUID;
/// Nil unless it has the form of E621E1F8-C36C-495A-93FC-0C247A3E6E5F, in either case.
- (nullable instancetype)initWithUUIDString:(NSString*)string;
@property (readonly, copy) NSString* UUIDString;
@end

NS_ASSUME_NONNULL_END
