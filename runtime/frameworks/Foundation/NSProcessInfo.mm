#import <Foundation/NSProcessInfo.h>

#include <fstream>

#include "frameworks/CoreFoundation/run_loop.hpp"
#include "frameworks/Foundation/support.hpp"

using namespace miniobjc::frameworks;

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
