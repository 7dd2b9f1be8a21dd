// The categories. The classes themselves are in values/string.cpp and string_storage.cpp.
#import <Foundation/NSData.h>
#import <Foundation/NSString.h>

#include <algorithm>

#include "frameworks/Foundation/support.hpp"
#include "frameworks/internals.hpp"

using namespace miniobjc::frameworks;

static std::vector<NSRange> linesIn(std::u16string_view text) {
    std::vector<NSRange> lines;
    for (NSUInteger at = 0; at < text.size();) {
        const NSUInteger end =
            std::min(text.find_first_of(u"\n\r\x85\u2028\u2029", at), text.size());
        lines.push_back({at, end - at});
        at = end + (text.substr(end, 2) == u"\r\n" ? 2 : 1);
    }
    return lines;
}

/// Nothing if the options name no kind of piece that we know.
static std::optional<std::vector<NSRange>> piecesOf(std::u16string_view text,
                                                    NSStringEnumerationOptions options) {
    switch (options & 0xff) {
        case NSStringEnumerationByLines:
            return linesIn(text);
        case NSStringEnumerationByComposedCharacterSequences:
            return miniobjc::runtime::graphemesIn(text);
        case NSStringEnumerationByWords:
            return miniobjc::runtime::wordsIn(text);
        default:
            return std::nullopt;
    }
}

@implementation NSString (NSStringExtensionMethods)

+ (instancetype)stringWithFormat:(__unsafe_unretained NSString*)format, ... {
    va_list arguments;
    va_start(arguments, format);
    const VaEnd end{arguments};
    return [[self alloc] initWithFormat:format arguments:arguments];
}

- (instancetype)initWithFormat:(__unsafe_unretained NSString*)format, ... {
    va_list arguments;
    va_start(arguments, format);
    const VaEnd end{arguments};
    return [self initWithFormat:format arguments:arguments];
}

- (instancetype)initWithFormat:(__unsafe_unretained NSString*)format arguments:(va_list)arguments {
    NSString* text = formatString(format, arguments);
    return text != nil ? [self initWithString:text] : nil;
}

- (NSString*)stringByAppendingFormat:(NSString*)format, ... {
    va_list arguments;
    va_start(arguments, format);
    const VaEnd end{arguments};
    NSString* tail = formatString(format, arguments);
    return tail != nil ? [self stringByAppendingString:tail] : nil;
}

+ (instancetype)stringWithCharacters:(const unichar*)characters length:(NSUInteger)length {
    return [[self alloc] initWithCharacters:characters length:length];
}

- (instancetype)initWithBytesNoCopy:(void*)bytes
                             length:(NSUInteger)length
                           encoding:(NSStringEncoding)encoding
                       freeWhenDone:(BOOL)frees {
    self = [self initWithBytes:bytes length:length encoding:encoding];
    if (self != nil && frees) {
        free(bytes);
    }
    return self;
}

+ (NSStringEncoding)defaultCStringEncoding {
    return NSUTF8StringEncoding;
}

- (BOOL)canBeConvertedToEncoding:(NSStringEncoding)encoding {
    return EncodedText(self, _cmd, encoding).bytes.has_value();
}

- (const char*)cStringUsingEncoding:(NSStringEncoding)encoding {
    const EncodedText encoded(self, _cmd, encoding);
    const std::optional<std::string_view> text = encoded.bytes;
    if (!text || encoding != NSMacOSRomanStringEncoding) {
        return text ? self.UTF8String : nullptr;
    }
    __autoreleasing NSData* kept = [NSData dataWithBytes:text->data() length:text->size() + 1];
    return static_cast<const char*>(kept.bytes);
}

- (BOOL)getCString:(char*)buffer maxLength:(NSUInteger)room encoding:(NSStringEncoding)encoding {
    const EncodedText encoded(self, _cmd, encoding);
    const std::optional<std::string_view> text = encoded.bytes;
    if (!text || text->size() >= room || !checkBuffer(self, _cmd, buffer, room)) {
        return NO;
    }
    buffer[text->copy(buffer, text->size())] = '\0';
    return YES;
}

- (NSUInteger)lengthOfBytesUsingEncoding:(NSStringEncoding)encoding {
    return EncodedText(self, _cmd, encoding).bytes.value_or("").size();
}

- (NSComparisonResult)compare:(NSString*)string options:(NSStringCompareOptions)options {
    return [self compare:string options:options range:{0, self.length}];
}

- (NSRange)rangeOfString:(NSString*)string options:(NSStringCompareOptions)options {
    return [self rangeOfString:string options:options range:{0, self.length}];
}

- (NSString*)stringByReplacingCharactersInRange:(NSRange)range withString:(NSString*)string {
    if (!checkRange(self, _cmd, range, self.length) ||
        !checkKind(self, _cmd, string, NSString.class)) {
        return nil;
    }
    NSMutableString* changed = [self mutableCopy];
    [changed replaceCharactersInRange:range withString:string];
    return [changed copy];
}

- (NSString*)stringByPaddingToLength:(NSUInteger)length
                          withString:(NSString*)padding
                     startingAtIndex:(NSUInteger)start {
    if (length <= self.length) {
        return [self substringToIndex:length];
    }
    if (!checkKind(self, _cmd, padding, NSString.class) ||
        !checkIndex(self, _cmd, start, padding.length) || !checkLength(self, _cmd, length)) {
        return nil;
    }
    std::u16string units = allUnitsOf(self);
    while (units.size() < length) {
        units += [padding characterAtIndex:start++ % padding.length];
    }
    return stringOfUnits(units);
}

- (void)enumerateSubstringsInRange:(NSRange)range
                           options:(NSStringEnumerationOptions)options
                        usingBlock:(void(NS_NOESCAPE ^)(NSString*, NSRange, NSRange, BOOL*))block {
    if (!checkRange(self, _cmd, range, self.length) || !checkBlock(self, _cmd, block)) {
        return;
    }
    NSString* snapshot = [self substringWithRange:range];
    const auto pieces = piecesOf(unitsOf(snapshot, {0, range.length}), options);
    if (!pieces) {
        refuse(self, _cmd, miniobjc::ErrorKind::InvalidArgument,
               "the only pieces are lines, composed character sequences and words");
        return;
    }
    const bool isReverse = (options & NSStringEnumerationReverse) != 0;
    const bool isWanted = (options & NSStringEnumerationSubstringNotRequired) == 0;
    const NSUInteger lengthAtFirst = self.length;
    untilStopped(pieces->size(), [&](NSUInteger step, BOOL* stop) {
        const NSUInteger at = isReverse ? pieces->size() - 1 - step : step;
        const NSRange piece = (*pieces)[at];
        const NSUInteger start = at > 0 ? piece.location : 0;
        const NSUInteger end = at + 1 < pieces->size() ? (*pieces)[at + 1].location : range.length;
        // The block may change its own piece of a mutable string, which moves those after it.
        const NSUInteger offset = range.location + (isReverse ? 0 : self.length - lengthAtFirst);
        block(isWanted ? [snapshot substringWithRange:piece] : nil,
              {offset + piece.location, piece.length}, {offset + start, end - start}, stop);
    });
}

- (void)enumerateLinesUsingBlock:(void(NS_NOESCAPE ^)(NSString*, BOOL*))block {
    if (checkBlock(self, _cmd, block)) {
        [self enumerateSubstringsInRange:{0, self.length}
                                 options:NSStringEnumerationByLines
                              usingBlock:^(NSString* line, NSRange, NSRange, BOOL* stop) {
                                  block(line, stop);
                              }];
    }
}

@end

/// With no slash after another, and none at the end unless that is all.
static std::u16string tidyPath(std::u16string path) {
    const auto areSlashes = [](char16_t one, char16_t next) { return one == '/' && next == '/'; };
    path.erase(std::unique(path.begin(), path.end(), areSlashes), path.end());
    if (path.size() > 1 && path.back() == '/') {
        path.pop_back();
    }
    return path;
}

static std::size_t startOfLastName(std::u16string_view path) {
    return path.rfind('/') + 1;  // npos + 1 is 0.
}

/// The end of the path if it has no extension.
static std::size_t dotOfExtension(std::u16string_view path) {
    const std::size_t dot = path.rfind('.');
    const bool isInsideName =
        dot != path.npos && dot > startOfLastName(path) && dot + 1 < path.size();
    return isInsideName ? dot : path.size();
}

@implementation NSString (NSStringPathExtensions)

- (NSArray*)pathComponents {
    NSCharacterSet* slash = [NSCharacterSet characterSetWithRange:{'/', 1}];
    NSMutableArray* names = [[self componentsSeparatedByCharactersInSet:slash] mutableCopy];
    [names removeObject:@""];
    if (names.count > 0 && [self hasSuffix:@"/"]) {
        [names addObject:@"/"];
    }
    if ([self hasPrefix:@"/"]) {
        [names insertObject:@"/" atIndex:0];
    }
    return [names copy];
}

- (NSString*)lastPathComponent {
    const std::u16string path = tidyPath(allUnitsOf(self));
    return path == u"/" ? @"/" : stringOfUnits(path.substr(startOfLastName(path)));
}

- (NSString*)pathExtension {
    const std::u16string path = tidyPath(allUnitsOf(self));
    return stringOfUnits(path.substr(std::min(dotOfExtension(path) + 1, path.size())));
}

- (NSString*)stringByAppendingPathComponent:(NSString*)name {
    return stringOfUnits(
        tidyPath(allUnitsOf(self) + (self.length > 0 ? u"/" : u"") + allUnitsOf(name)));
}

- (NSString*)stringByDeletingLastPathComponent {
    const std::u16string path = tidyPath(allUnitsOf(self));
    return stringOfUnits(tidyPath(path.substr(0, startOfLastName(path))));
}

- (NSString*)stringByDeletingPathExtension {
    const std::u16string path = tidyPath(allUnitsOf(self));
    return stringOfUnits(path.substr(0, dotOfExtension(path)));
}

@end

@implementation NSMutableString (NSMutableStringExtensionMethods)

- (void)appendFormat:(__unsafe_unretained NSString*)format, ... {
    va_list arguments;
    va_start(arguments, format);
    const VaEnd end{arguments};
    if (NSString* tail = formatString(format, arguments)) {
        [self appendString:tail];
    }
}

@end
