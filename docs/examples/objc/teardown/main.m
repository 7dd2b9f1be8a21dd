// How an object dies. Run it with MINIOBJC_TRACE=stderr to see the runtime's steps between these
// lines.
#import "Dog.h"

/// The positions are those of objc4-750 on x86-64. ARC does not count a CFTypeRef.
static void showIsa(NSString* when, CFTypeRef object) {
    const uint64_t isa = *(const uint64_t*)object;
#define BIT(position) (int)(isa >> (position)&1)
    NSLog(@"   isa %@: 0x%016" PRIx64, when, isa);
    NSLog(@"     nonpointer=%d has_assoc=%d has_cxx_dtor=%d weakly_referenced=%d", BIT(0), BIT(1),
          BIT(2), BIT(53));
    NSLog(@"     deallocating=%d has_sidetable_rc=%d extra_rc=%d", BIT(54), BIT(55),
          (int)(isa >> 56));
}

static void plainObject(void) {
    NSLog(@"A plain object has nothing to clean up, and takes the fast path:");
    NS_VALID_UNTIL_END_OF_SCOPE NSObject* pebble = [NSObject new];
    showIsa(@"when new", (__bridge CFTypeRef)pebble);
}

static Belonging* belonging(NSString* farewell) NS_RETURNS_RETAINED {
    Belonging* result = [Belonging new];
    result.farewell = farewell;
    return result;
}

static void objectWithEverything(void) {
    NSLog(@"An object with everything goes through every step:");
    NS_VALID_UNTIL_END_OF_SCOPE Dog* rex = [Dog new];
    showIsa(@"when new", (__bridge CFTypeRef)rex);

    __weak Dog* weak = rex;
    rex.collar = belonging(@"the collar's dealloc: .cxx_destruct releases an ivar");
    rex.bone = belonging(@"the bone's dealloc: an associated value is released");

    NSMutableArray<Dog*>* owners = [NSMutableArray new];
    while (owners.count < 256) {  // One more than extra_rc can count.
        [owners addObject:rex];
    }
    showIsa(@"with 257 owners", (__bridge CFTypeRef)rex);
    [owners removeAllObjects];

    rex.onDealloc = ^(Dog* dog) {
        @autoreleasepool {
            NSLog(@"   Dog's dealloc: the weak reference is %@, the bone is %@",
                  weak ? @"alive" : @"empty already", dog.bone ? @"still there" : @"gone");
        }
        showIsa(@"in dealloc", (__bridge CFTypeRef)dog);
    };
    NSLog(@"   the last owner lets go");
    rex = nil;
}

int main(void) {
    @autoreleasepool {
        plainObject();
        objectWithEverything();
    }
    return 0;
}
