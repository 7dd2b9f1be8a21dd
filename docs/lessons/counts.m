// The retain count lives in the top eight bits of the isa word, until it does not fit.
#import <Foundation/Foundation.h>

@interface Dog : NSObject
@end
@implementation Dog
@end

static void show(CFTypeRef object) {
    uint64_t isa = *(const uint64_t*)object;  // An object's first word.
    printf("count %3ld: extra_rc %3d, has_sidetable_rc %d\n", (long)CFGetRetainCount(object),
           (int)(isa >> 56), (int)(isa >> 55 & 1));
}

int main(void) {
    CFTypeRef rex = CFBridgingRetain([Dog new]);  // ARC leaves a CFTypeRef to us.
    show(rex);
    CFRetain(rex);
    show(rex);

    for (int count = 2; count < 256; count++) CFRetain(rex);
    show(rex);
    CFRetain(rex);
    show(rex);

    for (int count = 257; count > 1; count--) CFRelease(rex);
    show(rex);
    CFRelease(rex);
}
