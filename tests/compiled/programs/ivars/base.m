#import "Base.h"

@implementation Base {
    char hidden[21];
}
- (int)checksum {
    int sum = 0;
    for (int index = 0; index < 21; ++index) {
        sum += hidden[index];
    }
    return sum;
}
@end
