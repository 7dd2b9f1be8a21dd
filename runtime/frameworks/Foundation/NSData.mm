#import <Foundation/NSData.h>

#import <objc/runtime.h>

#include <algorithm>
#include <memory>

#include "frameworks/Foundation/support.hpp"

using namespace miniobjc::frameworks;

static std::string_view viewOf(NSData* data) {
    return {static_cast<const char*>(data.bytes), data.length};
}

static std::string hexOf(std::string_view bytes, bool isGrouped) {
    std::string digits;
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        digits += formatted("%02x%s", bytes[at] & 0xff, isGrouped && at % 4 == 3 ? " " : "");
    }
    return digits;
}

@implementation NSData {
@package
    std::string _copied;
    std::string_view _borrowed;  // In its place, in a NoCopy one.
    void* _toFree;
}

- (instancetype)init {
    if ((self = [super init])) {
        _copied.reserve(sizeof _copied);  // Out on the heap, the bytes are aligned for any type.
    }
    return self;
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

+ (instancetype)dataWithContentsOfFile:(NSString*)path {
    return [[self alloc] initWithContentsOfFile:path];
}

- (instancetype)initWithData:(NSData*)data {
    return checkNilOrInstance(self, _cmd, data, NSData.class)
               ? [self initWithBytes:data.bytes length:data.length]
               : nil;
}

- (instancetype)initWithBytes:(const void*)bytes length:(NSUInteger)length {
    if (!checkBuffer(self, _cmd, bytes, length) || !checkLength(self, _cmd, length)) {
        return nil;
    }
    if ((self = [self init])) {
        _copied.append(std::string_view(static_cast<const char*>(bytes), length));
    }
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
        _toFree = frees ? bytes : nullptr;
    }
    return self;
}

- (instancetype)initWithContentsOfFile:(NSString*)path {
    const std::unique_ptr<FILE, int (*)(FILE*)> file(fopen(textOf(path).c_str(), "rbe"), fclose);
    if (!file || !(self = [self init])) {
        return nil;
    }
    char block[4096];
    while (const std::size_t count = fread(block, 1, sizeof block, file.get())) {
        _copied.append(block, count);
    }
    return ferror(file.get()) == 0 ? self : nil;
}

- (void)dealloc {
    free(_toFree);
}

- (NSUInteger)length {
    return _borrowed.data() != nullptr ? _borrowed.size() : _copied.size();
}

- (const void*)bytes {
    return _borrowed.data() != nullptr ? _borrowed.data() : _copied.data();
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
    return isInstance(data, NSData.class) && viewOf(self) == viewOf(data);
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
    return [self init];
}

- (instancetype)initWithLength:(NSUInteger)length {
    self = [self init];
    self.length = length;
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
    const NSUInteger kept = std::min(length, _copied.size());
    [self replaceBytesInRange:{kept, _copied.size() - kept} withBytes:nullptr length:length - kept];
}

- (void*)mutableBytes {
    return _copied.data();
}

- (void)increaseLengthBy:(NSUInteger)length {
    [self replaceBytesInRange:{self.length, 0} withBytes:nullptr length:length];
}

- (void)appendBytes:(const void*)bytes length:(NSUInteger)length {
    if (checkBuffer(self, _cmd, bytes, length)) {
        [self replaceBytesInRange:{self.length, 0} withBytes:bytes length:length];
    }
}

- (void)appendData:(NSData*)data {
    if (checkNilOrInstance(self, _cmd, data, NSData.class)) {
        [self appendBytes:data.bytes length:data.length];
    }
}

- (void)setData:(NSData*)data {
    if (checkNilOrInstance(self, _cmd, data, NSData.class)) {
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
    if (!checkRange(self, _cmd, range, self.length) || !checkLength(self, _cmd, length)) {
        return;
    }
    bytes != nullptr
        ? _copied.replace(range.location, range.length, static_cast<const char*>(bytes), length)
        : _copied.replace(range.location, range.length, length, '\0');
}

@end

@implementation NSString (NSData)

+ (instancetype)stringWithContentsOfFile:(NSString*)path
                                encoding:(NSStringEncoding)encoding
                                   error:(NSError**)error {
    enum Code { Unknown = 256, NoSuchFile = 260, WrongEncoding = 261 };  // Apple's numbers.
    NSData* data = [NSData dataWithContentsOfFile:path];
    NSString* text = data != nil ? [[self alloc] initWithData:data encoding:encoding] : nil;
    if (text == nil && error != nullptr) {
        const Code code = data != nil                               ? WrongEncoding
                          : access(textOf(path).c_str(), F_OK) != 0 ? NoSuchFile
                                                                    : Unknown;
        NSString* reason =
            [NSString stringWithFormat:@"The file \"%@\" %s.", path,
                                       code == WrongEncoding ? "is not of that encoding"
                                       : code == NoSuchFile  ? "does not exist"
                                                             : "could not be read"];
        *error = [NSError errorWithDomain:NSCocoaErrorDomain
                                     code:code
                                 userInfo:@{NSLocalizedDescriptionKey : reason}];
    }
    return text;
}

- (instancetype)initWithData:(NSData*)data encoding:(NSStringEncoding)encoding {
    if (!checkNilOrInstance(self, _cmd, data, NSData.class)) {
        return nil;
    }
    return [self initWithBytes:data != nil ? data.bytes : "" length:data.length encoding:encoding];
}

- (NSData*)dataUsingEncoding:(NSStringEncoding)encoding {
    if (![self canBeConvertedToEncoding:encoding]) {
        return nil;
    }
    const std::string text = textOf(self);
    return [[NSData alloc] initWithBytes:text.data() length:text.size()];
}

@end
