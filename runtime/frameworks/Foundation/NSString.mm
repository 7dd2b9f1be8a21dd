// The categories. The classes themselves are in values/string.cpp and string_storage.cpp.
#import <Foundation/NSString.h>

#include "frameworks/Foundation/support.hpp"
#include "frameworks/internals.hpp"

using namespace miniobjc::frameworks;

static std::u16string unitsOf(NSString* string, NSRange range) {
    std::u16string units(range.length, 0);
    [string getCharacters:reinterpret_cast<unichar*>(units.data()) range:range];
    return units;
}

struct Substring {
    NSRange range;
    NSUInteger end;  // Past what separates it from the next.
};

/// In the range's own indexes.
static std::vector<Substring> piecesOf(NSString* string, NSRange range,
                                       NSStringEnumerationOptions kind) {
    const std::u16string text = unitsOf(string, range);
    std::vector<Substring> pieces;
    if (kind == NSStringEnumerationByWords) {
        for (const NSRange word : miniobjc::runtime::wordsIn(text)) {
            if (!pieces.empty()) {
                pieces.back().end = word.location;
            }
            pieces.push_back({word, text.size()});
        }
        return pieces;
    }
    for (NSUInteger at = 0; at < text.size(); at = pieces.back().end) {
        if (kind == NSStringEnumerationByLines) {
            const NSUInteger end =
                std::min(text.find_first_of(u"\n\r\x85\u2028\u2029", at), text.size());
            const NSUInteger gap = text.compare(end, 2, u"\r\n") == 0 ? 2 : 1;
            pieces.push_back({{at, end - at}, std::min(end + gap, text.size())});
        } else {
            const NSRange whole =
                [string rangeOfComposedCharacterSequenceAtIndex:range.location + at];
            const NSUInteger end =
                std::clamp(NSMaxRange(whole) - range.location, at + 1, text.size());
            pieces.push_back({{at, end - at}, end});
        }
    }
    return pieces;
}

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

+ (NSStringEncoding)defaultCStringEncoding {
    return NSUTF8StringEncoding;
}

- (BOOL)canBeConvertedToEncoding:(NSStringEncoding)encoding {
    if (encoding != NSASCIIStringEncoding && encoding != NSUTF8StringEncoding) {
        refuse(self, _cmd, miniobjc::ErrorKind::InvalidArgument,
               "the only encodings are ASCII and UTF-8");
        return NO;
    }
    return encoding == NSUTF8StringEncoding || miniobjc::runtime::isAscii(textOf(self));
}

- (const char*)cStringUsingEncoding:(NSStringEncoding)encoding {
    return [self canBeConvertedToEncoding:encoding] ? self.UTF8String : nullptr;
}

- (BOOL)getCString:(char*)buffer maxLength:(NSUInteger)room encoding:(NSStringEncoding)encoding {
    const std::string text = textOf(self);
    if (![self canBeConvertedToEncoding:encoding] || text.size() >= room ||
        !checkBuffer(self, _cmd, buffer, room)) {
        return NO;
    }
    buffer[text.copy(buffer, text.size())] = '\0';
    return YES;
}

- (NSUInteger)lengthOfBytesUsingEncoding:(NSStringEncoding)encoding {
    return [self canBeConvertedToEncoding:encoding] ? textOf(self).size() : 0;
}

- (NSComparisonResult)compare:(NSString*)string options:(NSStringCompareOptions)options {
    return [self compare:string options:options range:{0, self.length}];
}

- (NSRange)rangeOfString:(NSString*)string options:(NSStringCompareOptions)options {
    return [self rangeOfString:string options:options range:{0, self.length}];
}

- (NSString*)stringByReplacingCharactersInRange:(NSRange)range withString:(NSString*)string {
    if (!checkRange(self, _cmd, range, self.length) ||
        !checkInstance(self, _cmd, string, NSString.class)) {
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
    if (!checkInstance(self, _cmd, padding, NSString.class) ||
        !checkIndex(self, _cmd, start, padding.length) || !checkLength(self, _cmd, length)) {
        return nil;
    }
    std::u16string units = unitsOf(self, {0, self.length});
    while (units.size() < length) {
        units += [padding characterAtIndex:start++ % padding.length];
    }
    return [[NSString alloc] initWithCharacters:reinterpret_cast<const unichar*>(units.data())
                                         length:length];
}

- (void)enumerateSubstringsInRange:(NSRange)range
                           options:(NSStringEnumerationOptions)options
                        usingBlock:(void(NS_NOESCAPE ^)(NSString*, NSRange, NSRange, BOOL*))block {
    if (!checkRange(self, _cmd, range, self.length) || !checkBlock(self, _cmd, block)) {
        return;
    }
    NSString* snapshot = [self copy];
    const std::vector<Substring> pieces = piecesOf(snapshot, range, options & 0xff);
    untilStopped(pieces.size(), [&](NSUInteger step, BOOL* stop) {
        const NSUInteger at =
            (options & NSStringEnumerationReverse) != 0 ? pieces.size() - 1 - step : step;
        const NSRange part{range.location + pieces[at].range.location, pieces[at].range.length};
        const NSUInteger start = at > 0 ? part.location : range.location;
        const bool isWanted = (options & NSStringEnumerationSubstringNotRequired) == 0;
        block(isWanted ? [snapshot substringWithRange:part] : nil, part,
              {start, range.location + pieces[at].end - start}, stop);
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

static NSArray<NSString*>* namesInPath(NSString* path) {
    NSMutableArray* names = [[path componentsSeparatedByString:@"/"] mutableCopy];
    [names removeObject:@""];
    return names;
}

static NSString* pathOf(NSArray* names, bool isAbsolute) {
    return [isAbsolute ? @"/" : @"" stringByAppendingString:[names componentsJoinedByString:@"/"]];
}

@implementation NSString (NSStringPathExtensions)

- (NSArray*)pathComponents {
    NSArray* names = namesInPath(self);
    if (names.count > 0 && [self hasSuffix:@"/"]) {
        names = [names arrayByAddingObject:@"/"];
    }
    return [self hasPrefix:@"/"] ? [@[ @"/" ] arrayByAddingObjectsFromArray:names] : [names copy];
}

- (NSString*)lastPathComponent {
    NSString* name = namesInPath(self).lastObject;
    return name != nil ? name : pathOf(@[], [self hasPrefix:@"/"]);
}

- (NSString*)pathExtension {
    NSString* name = self.lastPathComponent;
    const NSRange dot = [name rangeOfString:@"." options:NSBackwardsSearch | NSLiteralSearch];
    return dot.length > 0 && dot.location > 0 ? [name substringFromIndex:NSMaxRange(dot)] : @"";
}

- (NSString*)stringByAppendingPathComponent:(NSString*)name {
    return pathOf([namesInPath(self) arrayByAddingObjectsFromArray:namesInPath(name)],
                  [self.length > 0 ? self : name hasPrefix:@"/"]);
}

- (NSString*)stringByDeletingLastPathComponent {
    NSMutableArray* names = [namesInPath(self) mutableCopy];
    [names removeLastObject];
    return pathOf(names, [self hasPrefix:@"/"]);
}

- (NSString*)stringByDeletingPathExtension {
    NSString* path = pathOf(namesInPath(self), [self hasPrefix:@"/"]);
    const NSUInteger extension = path.pathExtension.length;
    return extension > 0 ? [path substringToIndex:path.length - extension - 1] : path;
}

@end

static NSString* folderFrom(const char* variable, const char* otherwise) NS_RETURNS_RETAINED {
    const char* folder = getenv(variable);
    return stringOf(folder != nullptr && *folder != '\0' ? folder : otherwise);
}

NSString* NSHomeDirectory() {
    return folderFrom("HOME", "/");
}

NSString* NSTemporaryDirectory() {
    NSString* folder = folderFrom("TMPDIR", "/tmp");
    return [folder hasSuffix:@"/"] ? folder : [folder stringByAppendingString:@"/"];
}

@implementation NSMutableString (NSMutableStringExtensionMethods)

- (void)appendFormat:(NSString*)format, ... {
    va_list arguments;
    va_start(arguments, format);
    const VaEnd end{arguments};
    if (NSString* tail = formatString(format, arguments)) {
        [self appendString:tail];
    }
}

@end
