// The sizes that courses measure on a Mac.
#import <Foundation/Foundation.h>
#import <mach/mach_time.h>
#import <malloc/malloc.h>
#import <objc/runtime.h>

@interface Person : NSObject
@property int age, height, weight;
@end
@implementation Person
@end

@interface Student : Person
@property double mark, fee;
@end
@implementation Student
@end

static size_t sizeOf(id object) {
    return malloc_size((__bridge const void*)object);
}

// AddressSanitizer would move `local` off the stack.
__attribute__((no_sanitize("address"))) int main(void) {
    @autoreleasepool {
        for (Class cls in @[ NSObject.class, Person.class, Student.class ]) {
            printf("%s %zu %zu\n", class_getName(cls), class_getInstanceSize(cls),
                   sizeOf([cls new]));
        }
        int local = 0;
        printf("not from malloc: %zu %zu %zu %zu %zu\n", sizeOf(nil), sizeOf(Person.class),
               sizeOf(@"a literal of some length"), sizeOf(@(local)), malloc_size(&local));

        const size_t requests[] = {0, 1, 16, 17, 24, 40, 1008, 1009};
        for (int index = 0; index < 8; ++index) {
            void* block = index % 2 ? malloc(requests[index]) : calloc(1, requests[index]);
            memset(block, 0xff, malloc_size(block));
            printf("%zu -> %zu", requests[index], malloc_size(block));
            block = realloc(block, 33);
            printf(", %zu\n", malloc_size(block));
            free(block);
        }
        char* foreign = strdup("twenty-three characters");
        printf("another's block is whole: %d\n", malloc_size(foreign) >= 24);
        free(foreign);

        mach_timebase_info_data_t unit;
        mach_timebase_info(&unit);
        const uint64_t start = mach_absolute_time();
        usleep(2000);
        printf("slept: %d\n", (mach_absolute_time() - start) * unit.numer / unit.denom >= 2000000);
    }
}
