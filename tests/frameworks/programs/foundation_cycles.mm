// The search for retain cycles sees what a collection retains, and nothing that it holds weakly.
#import <Foundation/Foundation.h>

#include <miniobjc/reports.hpp>

@interface Owner : NSObject
@property id items;
@end

@implementation Owner
@end

static void look(id items, void (^add)(id items, Owner* owner)) {
    Owner* owner = [Owner new];
    owner.items = items;
    add(items, owner);
    const auto cycles = miniobjc::retainCycles();
    puts(cycles.empty() ? "none" : cycles[0].path.c_str());
    owner.items = nil;
}

int main() {
    miniobjc::trackObjects();
    @autoreleasepool {
        const auto addObject = ^(id items, Owner* owner) { [items addObject:owner]; };
        const auto setObject = ^(id items, Owner* owner) { [(NSCache*)items setObject:owner forKey:@1]; };
        look([NSHashTable new], addObject);
        look([NSHashTable weakObjectsHashTable], addObject);
        look([NSMutableOrderedSet new], addObject);
        look([NSMapTable new], setObject);
        look([NSMapTable strongToWeakObjectsMapTable], setObject);
        look([NSCache new], setObject);
        look([NSPointerArray new], ^(id items, Owner* owner) { [items addPointer:(__bridge void*)owner]; });
    }
}
