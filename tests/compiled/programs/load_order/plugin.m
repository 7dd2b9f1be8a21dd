// plugin
// flags: -Wno-objc-protocol-method-implementation
#import <dlfcn.h>

#import "Classes.h"

@interface Plugged : Child
@end

@implementation Plugged
+ (void)load {
    puts("+load Plugged begins");
    dlopen("./plugin_inner.so", RTLD_NOW);
    puts("+load Plugged ends");
}
@end

@implementation Parent (Plugin)
- (const char*)who {
    return "the plugin's category";
}
@end
