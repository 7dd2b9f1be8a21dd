#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN

@interface Animal : NSObject

@property (nonatomic, readonly, copy) NSString* name;
@property (nonatomic) NSInteger age;

- (instancetype)initWithName:(NSString*)name NS_DESIGNATED_INITIALIZER;
- (instancetype)init NS_UNAVAILABLE;
- (NSString*)speak;

@end

NS_ASSUME_NONNULL_END
