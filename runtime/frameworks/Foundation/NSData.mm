#import <Foundation/NSData.h>

#import <objc/runtime.h>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include <algorithm>
#include <memory>

#include "frameworks/Foundation/files.hpp"

using namespace miniobjc::frameworks;

static std::string_view viewOf(__unsafe_unretained NSData* data) {
    return {static_cast<const char*>(data.bytes), data.length};
}

static std::string hexOf(std::string_view bytes, bool isGrouped) {
    std::string digits;
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        digits += formatted("%02x%s", bytes[at] & 0xff, isGrouped && at % 4 == 3 ? " " : "");
    }
    return digits;
}

namespace {
struct Free {
    void operator()(void* memory) const { free(memory); }
};
}  // namespace

@implementation NSData {
@package
    std::unique_ptr<void, Free> _toFree;
    std::string_view _borrowed;  // In place of the next, in a NoCopy one.
    miniobjc::runtime::ByteBuffer _copied __attribute__((aligned(16)));  // As malloc's would be.
}

/// Refuses a length that there is no memory for.
static bool makeRoom(__unsafe_unretained NSData* self, SEL selector, NSUInteger length) {
    if (!checkLength(self, selector, length)) {
        return false;
    }
    try {
        self->_copied.reserve(length);
        return true;
    } catch (const std::bad_alloc&) {
        refuse(self, selector, miniobjc::ErrorKind::InvalidArgument,
               formatted("unable to allocate memory for length (%lu)", length));
        return false;
    }
}

+ (instancetype)data {
    return [[self alloc] init];
}

+ (instancetype)dataWithData:(NSData*)data {
    return [[self alloc] initWithData:data];
}

+ (instancetype)dataWithBytes:(const void*)bytes length:(NSUInteger)length {
    return [[self alloc] initWithBytes:bytes length:length];
}

+ (instancetype)dataWithBytesNoCopy:(void*)bytes length:(NSUInteger)length {
    return [[self alloc] initWithBytesNoCopy:bytes length:length freeWhenDone:YES];
}

+ (instancetype)dataWithBytesNoCopy:(void*)bytes
                             length:(NSUInteger)length
                       freeWhenDone:(BOOL)frees {
    return [[self alloc] initWithBytesNoCopy:bytes length:length freeWhenDone:frees];
}

- (instancetype)initWithData:(NSData*)data {
    return checkNilOrKind(self, _cmd, data, NSData.class)
               ? [self initWithBytes:data.bytes length:data.length]
               : nil;
}

- (instancetype)initWithBytes:(const void*)bytes length:(NSUInteger)length {
    if (!checkBuffer(self, _cmd, bytes, length) || !(self = [self init]) ||
        !makeRoom(self, _cmd, length)) {
        return nil;
    }
    _copied.append(std::string_view(static_cast<const char*>(bytes), length));
    return self;
}

- (instancetype)initWithBytesNoCopy:(void*)bytes
                             length:(NSUInteger)length
                       freeWhenDone:(BOOL)frees {
    if (!checkBuffer(self, _cmd, bytes, length)) {
        return nil;
    }
    if ((self = [super init])) {
        _borrowed = {static_cast<const char*>(bytes), length};
        _toFree.reset(frees ? bytes : nullptr);
    }
    return self;
}

- (NSUInteger)length {
    return _borrowed.data() != nullptr ? _borrowed.size() : _copied.size();
}

- (const void*)bytes {
    return _copied.size() == 0 ? _borrowed.data() : _copied.data();
}

- (void)getBytes:(void*)buffer length:(NSUInteger)length {
    [self getBytes:buffer range:{0, std::min(length, self.length)}];
}

- (void)getBytes:(void*)buffer range:(NSRange)range {
    if (checkRange(self, _cmd, range, self.length) &&
        checkBuffer(self, _cmd, buffer, range.length)) {
        viewOf(self).copy(static_cast<char*>(buffer), range.length, range.location);
    }
}

- (NSData*)subdataWithRange:(NSRange)range {
    if (!checkRange(self, _cmd, range, self.length)) {
        return nil;
    }
    return [[NSData alloc] initWithBytes:viewOf(self).data() + range.location length:range.length];
}

- (BOOL)isEqualToData:(NSData*)data {
    return isInstanceOrProxy(data, NSData.class) && viewOf(self) == viewOf(data);
}

- (BOOL)isEqual:(id)object {
    return [self isEqualToData:object];
}

- (NSUInteger)hash {
    return std::hash<std::string_view>()(viewOf(self));
}

- (id)copyWithZone:(NSZone*)zone {
    const bool isFixed =
        object_getClass(self) == NSData.class && (_borrowed.empty() || _toFree != nullptr);
    return isFixed ? self : [[NSData alloc] initWithData:self];
}

- (id)mutableCopyWithZone:(NSZone*)zone {
    return [[NSMutableData alloc] initWithData:self];
}

- (NSString*)description {
    const std::string_view bytes = viewOf(self);
    const std::string digits = bytes.size() <= 24 ? hexOf(bytes, false)
                                                  : hexOf(bytes.substr(0, 16), true) + "... " +
                                                        hexOf(bytes.substr(bytes.size() - 8), true);
    return stringOf(formatted("{length = %zu, bytes = 0x%s}", bytes.size(), digits.c_str()));
}

@end

@implementation NSMutableData

@dynamic length;  // The getter is NSData's.

+ (instancetype)dataWithCapacity:(NSUInteger)capacity {
    return [[self alloc] initWithCapacity:capacity];
}

+ (instancetype)dataWithLength:(NSUInteger)length {
    return [[self alloc] initWithLength:length];
}

- (instancetype)initWithCapacity:(NSUInteger)capacity {
    // A subclass that has this method may well have an -init that sends it.
    const bool isOverridden =
        [self methodForSelector:_cmd] != [NSMutableData instanceMethodForSelector:_cmd];
    self = isOverridden ? [super init] : [self init];
    return self != nil && makeRoom(self, _cmd, capacity) ? self : nil;
}

- (instancetype)initWithLength:(NSUInteger)length {
    self = [self initWithCapacity:length];
    self.length = length;
    return self;
}

- (instancetype)initWithBytes:(const void*)bytes length:(NSUInteger)length {
    if (!checkBuffer(self, _cmd, bytes, length)) {
        return nil;
    }
    self = [self initWithCapacity:length];
    [self appendBytes:bytes length:length];
    return self;
}

// It copies after all, as Apple's does.
- (instancetype)initWithBytesNoCopy:(void*)bytes
                             length:(NSUInteger)length
                       freeWhenDone:(BOOL)frees {
    self = [self initWithBytes:bytes length:length];
    free(frees ? bytes : nullptr);
    return self;
}

- (void)setLength:(NSUInteger)length {
    if (makeRoom(self, _cmd, length)) {
        _copied.resize(length);
    }
}

- (const void*)bytes {
    return _copied.data();
}

- (void*)mutableBytes {
    return _copied.data();
}

- (void)increaseLengthBy:(NSUInteger)length {
    if (checkLength(self, _cmd, length)) {
        self.length += length;
    }
}

- (void)appendBytes:(const void*)bytes length:(NSUInteger)length {
    static const Class ours = NSMutableData.class;
    if (bytes != nullptr && length <= _copied.room() && isExactly(self, ours)) {
        _copied.append({static_cast<const char*>(bytes), length});
    } else if (checkBuffer(self, _cmd, bytes, length)) {
        [self replaceBytesInRange:{self.length, 0} withBytes:bytes length:length];
    }
}

- (void)appendData:(__unsafe_unretained NSData*)data {
    if (checkNilOrKind(self, _cmd, data, NSData.class)) {
        NS_VALID_UNTIL_END_OF_SCOPE NSData* held = data;  // Or -bytes would put it in the pool.
        [self appendBytes:held.bytes length:held.length];
    }
}

- (void)setData:(NSData*)data {
    if (checkNilOrKind(self, _cmd, data, NSData.class)) {
        [self replaceBytesInRange:{0, self.length} withBytes:data.bytes length:data.length];
    }
}

// The range may run past the end, which then moves.
- (void)replaceBytesInRange:(NSRange)range withBytes:(const void*)bytes {
    const NSUInteger inside =
        std::min(range.length, self.length - std::min(range.location, self.length));
    [self replaceBytesInRange:{range.location, inside} withBytes:bytes length:range.length];
}

- (void)replaceBytesInRange:(NSRange)range withBytes:(const void*)bytes length:(NSUInteger)length {
    const std::string_view former = viewOf(self);
    if (!checkRange(self, _cmd, range, former.size()) || !checkLength(self, _cmd, length)) {
        return;
    }
    const char* added = static_cast<const char*>(bytes);
    std::string saved;  // If they are among the bytes that are about to move.
    if (added != nullptr && std::less_equal()(former.data(), added) &&
        std::less()(added, former.data() + former.size())) {
        added = saved.assign(added, length).data();
    }
    const NSUInteger newLength = former.size() - range.length + length;
    if (length > range.length) {
        self.length = newLength;
        if (self.length != newLength) {
            return;  // It was refused.
        }
    }
    char* start = static_cast<char*>(self.mutableBytes) + range.location;
    std::string::traits_type::move(start + length, start + range.length,
                                   former.size() - NSMaxRange(range));
    added != nullptr ? std::copy_n(added, length, start) : std::fill_n(start, length, '\0');
    if (length < range.length) {
        self.length = newLength;
    }
}

@end

[[gnu::flatten]] static std::string toBase64(std::string_view bytes,
                                             NSDataBase64EncodingOptions options) {
    using namespace boost::archive::iterators;
    using Digits = base64_from_binary<transform_width<const char*, 6, 8>>;
    std::string digits((bytes.size() + 2) / 3 * 4, '=');
    std::copy(Digits(bytes.data()), Digits(bytes.data() + bytes.size()), digits.begin());

    const std::size_t width = (options & NSDataBase64Encoding64CharacterLineLength) != 0   ? 64
                              : (options & NSDataBase64Encoding76CharacterLineLength) != 0 ? 76
                                                                                           : 0;
    if (width == 0) {
        return digits;
    }
    const bool hasReturn = (options & NSDataBase64EncodingEndLineWithCarriageReturn) != 0;
    const bool hasFeed = (options & NSDataBase64EncodingEndLineWithLineFeed) != 0;
    const char* ending = hasReturn == hasFeed ? "\r\n" : hasReturn ? "\r" : "\n";
    std::string lines;
    for (std::size_t at = 0; at < digits.size(); at += width) {
        lines.append(at > 0 ? ending : "").append(digits, at, width);
    }
    return lines;
}

static std::optional<std::string> fromBase64(std::string digits,
                                             NSDataBase64DecodingOptions options) {
    const std::size_t unknown = std::erase_if(digits, [](char digit) {
        const char lower = static_cast<char>(digit | ('a' ^ 'A'));
        return (lower < 'a' || lower > 'z') && (digit < '/' || digit > '9') && digit != '+' &&
               digit != '=';
    });
    const std::size_t count = std::min(digits.find('='), digits.size());
    // As Apple's does, it takes more padding than is needed, but not less.
    if ((unknown > 0 && (options & NSDataBase64DecodingIgnoreUnknownCharacters) == 0) ||
        count % 4 == 1 || digits.size() - count < -count % 4 ||
        digits.find_first_not_of('=', count) != std::string::npos) {
        return std::nullopt;
    }
    using namespace boost::archive::iterators;
    using Bytes = transform_width<binary_from_base64<const char*>, 8, 6>;
    std::string bytes(count * 6 / 8, '\0');
    std::copy_n(Bytes(digits.data()), bytes.size(), bytes.begin());
    return bytes;
}

@implementation NSData (NSDataBase64Encoding)

- (instancetype)initWithBase64EncodedString:(NSString*)string
                                    options:(NSDataBase64DecodingOptions)options {
    if (!checkKind(self, _cmd, string, NSString.class)) {
        return nil;
    }
    const std::optional<std::string> bytes = fromBase64(textOf(string), options);
    return bytes ? [self initWithBytes:bytes->data() length:bytes->size()] : nil;
}

- (instancetype)initWithBase64EncodedData:(NSData*)data
                                  options:(NSDataBase64DecodingOptions)options {
    return checkKind(self, _cmd, data, NSData.class)
               ? [self initWithBase64EncodedString:stringOf(viewOf(data)) options:options]
               : nil;
}

- (NSString*)base64EncodedStringWithOptions:(NSDataBase64EncodingOptions)options {
    return stringOf(toBase64(viewOf(self), options));
}

- (NSData*)base64EncodedDataWithOptions:(NSDataBase64EncodingOptions)options {
    const std::string digits = toBase64(viewOf(self), options);
    return [[NSData alloc] initWithBytes:digits.data() length:digits.size()];
}

@end

@implementation NSData (NSDataFiles)

+ (instancetype)dataWithContentsOfFile:(NSString*)path {
    return [[self alloc] initWithContentsOfFile:path];
}

+ (instancetype)dataWithContentsOfFile:(NSString*)path
                               options:(NSDataReadingOptions)options
                                 error:(NSError**)error {
    NSData* data = readFile(path, error);
    return data != nil ? [self dataWithData:data] : nil;
}

+ (instancetype)dataWithContentsOfURL:(NSURL*)url {
    if (url != nil && !url.isFileURL) {
        logWithDate(textOf(url.absoluteString) + " is not loaded: networking is outside miniobjc");
    }
    return [self dataWithContentsOfFile:url.isFileURL ? url.path : nil];
}

- (instancetype)initWithContentsOfFile:(NSString*)path {
    NSData* data = readFile(path, nullptr);
    return data != nil ? [self initWithData:data] : nil;
}

- (BOOL)writeToFile:(NSString*)path atomically:(BOOL)isAtomic {
    return [self writeToFile:path options:isAtomic ? NSDataWritingAtomic : 0 error:nullptr];
}

- (BOOL)writeToFile:(NSString*)path options:(NSDataWritingOptions)options error:(NSError**)error {
    return writeFile(self, path, options, error);
}

- (BOOL)writeToURL:(NSURL*)url atomically:(BOOL)isAtomic {
    return url.isFileURL && [self writeToFile:url.path atomically:isAtomic];
}

@end

@implementation NSString (NSData)

+ (instancetype)stringWithContentsOfFile:(NSString*)path
                                encoding:(NSStringEncoding)encoding
                                   error:(NSError**)error {
    return [[self alloc] initWithContentsOfFile:path encoding:encoding error:error];
}

- (instancetype)initWithContentsOfFile:(NSString*)path
                              encoding:(NSStringEncoding)encoding
                                 error:(NSError**)error {
    NSData* data = readFile(path, error);
    if (data == nil) {
        return nil;
    }
    std::string_view bytes = viewOf(data);
    bytes.remove_prefix(encoding == NSUTF8StringEncoding && bytes.starts_with("\uFEFF") ? 3 : 0);
    if (!(self = [self initWithBytes:bytes.data() length:bytes.size() encoding:encoding])) {
        giveError(error, NSFileReadInapplicableStringEncodingError,
                  "The file \"" + textOf(path) + "\" is not of that encoding.");
    }
    return self;
}

- (BOOL)writeToFile:(NSString*)path
         atomically:(BOOL)isAtomic
           encoding:(NSStringEncoding)encoding
              error:(NSError**)error {
    NSData* data = [self dataUsingEncoding:encoding];
    if (data == nil) {
        giveError(error, NSFileWriteInapplicableStringEncodingError,
                  "The file \"" + textOf(path) + "\" could not be saved in that encoding.");
    }
    return [data writeToFile:path options:isAtomic ? NSDataWritingAtomic : 0 error:error];
}

- (instancetype)initWithData:(NSData*)data encoding:(NSStringEncoding)encoding {
    if (!checkNilOrKind(self, _cmd, data, NSData.class)) {
        return nil;
    }
    return [self initWithBytes:data.bytes length:data.length encoding:encoding];
}

- (NSData*)dataUsingEncoding:(NSStringEncoding)encoding {
    const EncodedText text(self, _cmd, encoding);
    return text.bytes ? [[NSData alloc] initWithBytes:text.bytes->data() length:text.bytes->size()]
                      : nil;
}

@end
