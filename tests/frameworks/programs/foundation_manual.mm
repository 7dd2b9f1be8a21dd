// Foundation from Objective-C++, with manual counting.
// no-arc
// aborts
#import <Foundation/Foundation.h>

typedef NS_ENUM(NSInteger, Size) { SizeSmall, SizeLarge };
typedef NS_OPTIONS(NSUInteger, Sides) { SideLeft = 1 << 0, SideRight = 1 << 1 };

NS_ASSUME_NONNULL_BEGIN
@interface Leaf : NSObject
@property (nonatomic, copy) NSString* name;
- (instancetype)init NS_UNAVAILABLE;
- (instancetype)initWithName:(NSString*)name NS_DESIGNATED_INITIALIZER;
@end
NS_ASSUME_NONNULL_END

@implementation Leaf
- (instancetype)initWithName:(NSString*)name {
    if ((self = [super init])) {
        _name = [name copy];
    }
    return self;
}
- (void)dealloc {
    NSLog(@"%@ falls", _name);
    [_name release];
    [super dealloc];
}
@end

static void lastWords(NSException* exception) {
    NSLog(@"the handler sees %@", exception.name);
}

int main() {
    Sides sides = SideLeft | SideRight;
    sides &= ~SideLeft;
    const Size size = SizeLarge;
    NSLog(@"%lu %ld %zu", sides, static_cast<long>(size), sizeof size);

    NSLog(@"%lu %lu %d", @[].count, @{}.count, [@[] isKindOfClass:NSArray.class]);

    NSAutoreleasePool* outer = [[NSAutoreleasePool alloc] init];
    [[[Leaf alloc] initWithName:@"outer"] autorelease];
    NSAutoreleasePool* inner = [NSAutoreleasePool new];
    CFBridgingRelease([[Leaf alloc] initWithName:@"inner"]);
    @try {
        [inner retain];
    } @catch (NSException* exception) {
        NSLog(@"%@", exception);
    }
    [inner release];

    [NSAutoreleasePool new];  // It ends with the pool around it.
    [[[Leaf alloc] initWithName:@"forgotten"] autorelease];
    NSLog(@"draining");
    [outer drain];

    NSSetUncaughtExceptionHandler(lastWords);
    NSLog(@"%d", NSGetUncaughtExceptionHandler() == lastWords);
    @autoreleasepool {
        [NSException raise:@"Autumn" format:@"no leaves"];
    }
}
