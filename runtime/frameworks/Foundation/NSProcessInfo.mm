// The process and its surroundings: NSProcessInfo, NSBundle, and NSUUID for its unique strings.
#import <Foundation/Foundation.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <random>

#include "frameworks/Foundation/support.hpp"
#include "frameworks/Foundation/threads/run_loop.hpp"

using namespace miniobjc::frameworks;

/// Version 4 of RFC 4122: x is any digit, and y one of 8, 9, A and B.
constexpr std::string_view uuidForm = "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx";

@implementation NSUUID

+ (instancetype)UUID {
    return [[self alloc] init];
}

- (instancetype)init {
    std::random_device random;
    std::string text(uuidForm);
    for (char& digit : text) {
        if (digit == 'x' || digit == 'y') {
            digit = "0123456789ABCDEF"[digit == 'x' ? random() % 16 : 8 + random() % 4];
        }
    }
    return [self initWithUUIDString:stringOf(text)];
}

- (instancetype)initWithUUIDString:(NSString*)string {
    const auto fits = [](unsigned char written, char wanted) {
        return wanted == '-' ? written == '-' : isxdigit(written) != 0;
    };
    if (!checkNilOrInstance(self, _cmd, string, NSString.class)) {
        return nil;
    }
    const std::string text = textOf(string);
    if (!std::equal(text.begin(), text.end(), uuidForm.begin(), uuidForm.end(), fits) ||
        !(self = [super init])) {
        return nil;
    }
    _UUIDString = string.uppercaseString;
    return self;
}

- (NSString*)description {
    return _UUIDString;
}
- (NSUInteger)hash {
    return _UUIDString.hash;
}
- (BOOL)isEqual:(id)other {
    return isInstance(other, NSUUID.class) && [_UUIDString isEqual:[other UUIDString]];
}
- (id)copyWithZone:(NSZone*)zone {
    return self;
}

@end

@implementation NSProcessInfo

+ (NSProcessInfo*)processInfo {
    static NSProcessInfo* const info = [NSProcessInfo new];
    return info;
}

- (NSArray*)arguments {
    NSMutableArray* arguments = [NSMutableArray new];
    std::ifstream file("/proc/self/cmdline");
    for (std::string word; std::getline(file, word, '\0');) {
        [arguments addObject:stringOf(word)];
    }
    return [arguments copy];
}

- (NSDictionary*)environment {
    NSMutableDictionary* variables = [NSMutableDictionary new];
    for (char** each = environ; each != nullptr && *each != nullptr; ++each) {
        const std::string_view entry = *each;
        if (const std::size_t sign = entry.find('='); sign != entry.npos) {
            variables[stringOf(entry.substr(0, sign))] = stringOf(entry.substr(sign + 1));
        }
    }
    return [variables copy];
}

- (NSString*)processName {
    return stringOf(program_invocation_short_name);
}
- (NSString*)globallyUniqueString {
    return [NSUUID.UUID.UUIDString stringByAppendingFormat:@"-%d", getpid()];
}
- (int)processIdentifier {
    return getpid();
}
- (NSUInteger)processorCount {
    return sysconf(_SC_NPROCESSORS_CONF);
}
- (NSUInteger)activeProcessorCount {
    return sysconf(_SC_NPROCESSORS_ONLN);
}
- (NSTimeInterval)systemUptime {
    return uptime();
}

@end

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
