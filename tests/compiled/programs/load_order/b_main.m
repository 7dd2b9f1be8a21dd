// [LOAD-3] [CAT-2] [CAT-3] [DYN-2] [DYN-6] [INIT-3]
#import <dlfcn.h>
#import <stdlib.h>
#import <string.h>

#import "Classes.h"

@implementation Parent
+ (void)load {
    puts("+load Parent");
}
+ (void)initialize {
    printf("+initialize %s\n", class_getName(self));
}
- (const char*)who {
    return "Parent";
}
@end

@implementation Parent (Late)
+ (void)load {
    puts("+load Parent(Late)");
}
- (const char*)contested {
    return "Late";
}
@end

__attribute__((constructor)) static void staticInitialiser(void) {
    puts("a static initialiser");
}

int main(void) {
    puts("main");
    Quiet* object = [Quiet new];
    printf("%s, %s\n", [object who], [object contested]);

    void* plugin = dlopen("./plugin.so", RTLD_NOW);
    printf("%s\n", [object who]);
    dlclose(plugin);
    printf("after dlclose: %s, %s\n", [object who], [[objc_getClass("Plugged") new] who]);

    const char* image = class_getImageName(objc_getClass("Plugged"));
    unsigned count = 0;
    const char** names = objc_copyClassNamesForImage(image, &count);
    printf("%s has %u class: %s\n", image, count, names[0]);
    free(names);
    names = objc_copyImageNames(&count);
    int listed = 0;
    while (count-- > 0) {
        listed += strcmp(names[count], image) == 0;
    }
    printf("it is listed %d time\n", listed);
    free(names);
}
