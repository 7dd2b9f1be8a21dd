#import <Foundation/NSURL.h>

#include <charconv>
#include <filesystem>

#include "frameworks/Foundation/support.hpp"

using namespace miniobjc::frameworks;

namespace {

constexpr std::string_view allowedInPath =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~!$&'()*+,=:@/";

/// Nothing unless each % is followed by two hexadecimal digits.
std::optional<std::string> unescaped(std::string_view text) {
    std::string bytes;
    for (std::size_t at = 0; at < text.size(); ++at) {
        auto byte = static_cast<unsigned char>(text[at]);
        if (byte == '%') {
            const std::string_view digits = text.substr(at + 1, 2);
            const char* end = digits.data() + digits.size();
            if (digits.size() < 2 || std::from_chars(digits.data(), end, byte, 16).ptr != end) {
                return std::nullopt;
            }
            at += 2;
        }
        bytes += static_cast<char>(byte);
    }
    return bytes;
}

/// Cuts `text` at `mark`, and gives what came after. Nil if `mark` is npos.
NSString* cutAt(std::string_view& text, std::size_t mark) {
    if (mark == text.npos) {
        return nil;
    }
    NSString* rest = stringOf(text.substr(mark + 1));
    text = text.substr(0, mark);
    return rest;
}

}  // namespace

@implementation NSString (NSURLUtilities)

- (NSString*)stringByRemovingPercentEncoding {
    const std::optional<std::string> bytes = unescaped(textOf(self));
    return bytes ? [[NSString alloc] initWithBytes:bytes->data()
                                            length:bytes->size()
                                          encoding:NSUTF8StringEncoding]
                 : nil;
}

@end

@implementation NSURL

+ (instancetype)URLWithString:(NSString*)string {
    return string != nil ? [[self alloc] initWithString:string] : nil;
}

+ (NSURL*)fileURLWithPath:(NSString*)path {
    if (!checkInstance(self, _cmd, path, NSString.class)) {
        return nil;
    }
    std::error_code ignored;
    const std::string absolute = std::filesystem::absolute(textOf(path), ignored);
    std::string text = "file://";
    for (const char byte : absolute) {
        text += allowedInPath.find(byte) != allowedInPath.npos ? std::string(1, byte)
                                                               : formatted("%%%02X", byte & 0xff);
    }
    if (!text.ends_with('/') && std::filesystem::is_directory(absolute, ignored)) {
        text += '/';
    }
    return [self URLWithString:stringOf(text)];
}

// scheme://user@host:port/path?query#fragment, as RFC 3986 divides it.
- (instancetype)initWithString:(NSString*)string {
    if (!checkInstance(self, _cmd, string, NSString.class)) {
        return nil;
    }
    const std::string whole = textOf(string);
    if (whole.find_first_not_of(std::string(allowedInPath) + ";?#[]%") != whole.npos ||
        !unescaped(whole) || !(self = [super init])) {
        return nil;
    }
    _absoluteString = [string copy];
    std::string_view text = whole;
    _fragment = cutAt(text, text.find('#'));
    _query = cutAt(text, text.find('?'));
    if (const std::size_t colon = text.find(':'); colon > 0 && colon < text.find('/')) {
        _scheme = stringOf(text.substr(0, colon));
        text.remove_prefix(colon + 1);
    }
    if (text.starts_with("//")) {
        const std::string_view authority = text.substr(2, text.find('/', 2) - 2);
        text.remove_prefix(2 + authority.size());
        [self _readHostAndPort:authority.substr(authority.rfind('@') + 1)];
    } else if (_scheme != nil && !text.starts_with('/')) {
        return self;  // Such as mailto:someone, which has no path.
    }
    if (text.size() > 1 && text.ends_with('/')) {
        text.remove_suffix(1);
    }
    _path = stringOf(text).stringByRemovingPercentEncoding;
    return self;
}

- (void)_readHostAndPort:(std::string_view)text {
    NSString* port = text.ends_with(']') ? nil : cutAt(text, text.rfind(':'));
    if (port.length > 0 && textOf(port).find_first_not_of("0123456789") == std::string::npos) {
        _port = @(port.integerValue);
    }
    if (text.starts_with('[') && text.ends_with(']')) {
        text = text.substr(1, text.size() - 2);
    }
    _host = text.empty() ? nil : stringOf(text).stringByRemovingPercentEncoding;
}

- (BOOL)isFileURL {
    return [_scheme.lowercaseString isEqual:@"file"];
}
- (NSString*)lastPathComponent {
    return _path.lastPathComponent;
}
- (NSString*)pathExtension {
    return _path.pathExtension;
}
- (NSArray*)pathComponents {
    return _path.pathComponents;
}
- (NSString*)description {
    return _absoluteString;
}
- (NSUInteger)hash {
    return _absoluteString.hash;
}
- (BOOL)isEqual:(id)other {
    return isInstance(other, NSURL.class) && [_absoluteString isEqual:[other absoluteString]];
}
- (id)copyWithZone:(NSZone*)zone {
    return self;
}

@end
