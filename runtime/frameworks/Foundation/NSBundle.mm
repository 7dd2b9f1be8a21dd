#import <Foundation/NSBundle.h>

#include <filesystem>

/// UIKit has this, if the program does.
@interface NSBundle (UIKit)
+ (NSString*)_projectFolder;
@end

@implementation NSBundle

+ (NSBundle*)mainBundle {
    static NSBundle* const bundle =
        [NSBundle bundleWithPath:[self respondsToSelector:@selector(_projectFolder)]
                                     ? [self _projectFolder]
                                     : nil]
            ?: [NSBundle bundleWithPath:@"."];
    return bundle;
}

+ (instancetype)bundleWithPath:(NSString*)path {
    std::error_code ignored;
    if (path == nil || !std::filesystem::is_directory(path.UTF8String, ignored)) {
        return nil;
    }
    NSBundle* bundle = [self new];
    bundle->_bundlePath = @(std::filesystem::canonical(path.UTF8String, ignored).c_str());
    return bundle;
}

- (NSString*)pathForResource:(NSString*)name ofType:(NSString*)extension {
    namespace fs = std::filesystem;
    constexpr int deepest = 6;
    NSString* wanted =
        extension.length == 0
            ? name
            : [name stringByAppendingFormat:@"%s%@", [extension hasPrefix:@"."] ? "" : ".",
                                            extension];
    std::error_code error;
    for (fs::recursive_directory_iterator entry(
             _bundlePath.UTF8String, fs::directory_options::skip_permission_denied, error);
         wanted != nil && entry != end(entry); entry.increment(error)) {
        if (entry->path().filename() == wanted.UTF8String) {
            return @(entry->path().c_str());
        }
        if (entry.depth() == deepest || entry->path().filename().native().starts_with('.')) {
            entry.disable_recursion_pending();
        }
    }
    return nil;
}

- (BOOL)load {
    return self == NSBundle.mainBundle;
}

@end
