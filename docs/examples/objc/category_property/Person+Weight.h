#import "Person.h"

@interface Person (Weight)

@property (nonatomic) int declaredWeight;
@property (nonatomic) int globalWeight;
@property (nonatomic) int weight;

@end
