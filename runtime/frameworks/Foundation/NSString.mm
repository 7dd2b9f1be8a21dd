// The methods of strings that take a format. The rest is in values/string.cpp.
#import <Foundation/NSString.h>

#include "frameworks/Foundation/support.hpp"

using namespace miniobjc::frameworks;

@implementation NSString (NSStringExtensionMethods)

+ (instancetype)stringWithFormat:(NSString*)format, ... {
    va_list arguments;
    va_start(arguments, format);
    const VaEnd end{arguments};
    return [[self alloc] initWithFormat:format arguments:arguments];
}

- (instancetype)initWithFormat:(NSString*)format, ... {
    va_list arguments;
    va_start(arguments, format);
    const VaEnd end{arguments};
    return [self initWithFormat:format arguments:arguments];
}

- (instancetype)initWithFormat:(NSString*)format arguments:(va_list)arguments {
    const std::optional<std::string> text = formatText(format, arguments);
    if (!text) {
        return nil;
    }
    return [self initWithString:stringOf(*text)];
}

- (NSString*)stringByAppendingFormat:(NSString*)format, ... {
    va_list arguments;
    va_start(arguments, format);
    const VaEnd end{arguments};
    const std::optional<std::string> text = formatText(format, arguments);
    return text ? stringOf(textOf(self) + *text) : nil;
}

@end

@implementation NSMutableString (NSMutableStringExtensionMethods)

- (void)appendFormat:(NSString*)format, ... {
    va_list arguments;
    va_start(arguments, format);
    const VaEnd end{arguments};
    if (const std::optional<std::string> text = formatText(format, arguments)) {
        [self appendString:stringOf(*text)];
    }
}

@end
