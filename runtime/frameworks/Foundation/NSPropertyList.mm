// libplist reads and writes both formats. This turns its nodes into objects, and back.
#import <Foundation/NSPropertyList.h>

#include <dlfcn.h>
#include <endian.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>

#include "frameworks/Foundation/files.hpp"
#include "frameworks/Foundation/new_stack.hpp"
#include "frameworks/Foundation/plist_checks.hpp"

using namespace miniobjc::frameworks;

namespace {

using PlistNode = void*;
enum class PlistType { Bool, Integer, Real, String, Array, Dictionary, Date, Data };

void* findInLibplist(const char* name) {
    static void* const library =
        dlopen("libplist-2.0.so.4", RTLD_LAZY) ?: dlopen("libplist-2.0.so.3", RTLD_LAZY);
    void* function = library != nullptr ? dlsym(library, name) : nullptr;
    if (function == nullptr) {
        throw miniobjc::runtime::Refusal(
            miniobjc::ErrorKind::Inconsistency,
            "property lists need libplist 2.2 or later, which is not installed");
    }
    return function;
}

template <std::size_t Size>
struct PlistName {
    consteval PlistName(const char (&name)[Size]) { std::copy_n(name, Size, text); }
    char text[Size]{};
};

/// Calls a function of libplist. Its header is not needed: these are the same in both versions.
template <PlistName Name, class Result = void, class... Arguments>
Result plist(Arguments... arguments) {
    static void* const function = findInLibplist(Name.text);
    return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
}

template <PlistName Getter, class Value>
Value valueOfNode(PlistNode node) {
    Value value{};
    plist<Getter>(node, &value);
    return value;
}

using OwnedNode =
    std::unique_ptr<void, decltype([](PlistNode node) { plist<"plist_free">(node); })>;
template <class Type>
using Malloced = std::unique_ptr<Type, decltype([](void* memory) { free(memory); })>;

PlistNode parsePlist(std::string_view bytes, bool isBinary) {
    PlistNode node = nullptr;
    const auto size = static_cast<std::uint32_t>(bytes.size());
    isBinary ? plist<"plist_from_bin">(bytes.data(), size, &node)
             : plist<"plist_from_xml">(bytes.data(), size, &node);
    return node;
}

std::string writePlist(PlistNode node, bool isBinary) {
    char* bytes = nullptr;
    std::uint32_t length = 0;
    isBinary ? plist<"plist_to_bin">(node, &bytes, &length)
             : plist<"plist_to_xml">(node, &bytes, &length);
    return {Malloced<char>(bytes).get(), length};
}

// libplist's functions have no room for the sign of the largest integers. Its XML has, so those go
// in and out as that.

PlistNode nodeOfElement(const std::string& element) {
    return parsePlist("<plist>" + element + "</plist>", false);
}

std::string textOfElement(PlistNode node, std::string_view tag) {
    const std::string xml = writePlist(node, false);
    const std::size_t start = xml.find(tag);
    return start != xml.npos ? xml.substr(start + tag.size()) : "";
}

// Its functions round a date, and have no room for one after 2069 or before 1933. So a date goes in
// and out as a binary list of just that, which has a double after these bytes.
constexpr std::string_view startOfLoneDate = "bplist00\x33";

/// Null past the years that have four digits.
PlistNode nodeOfDate(NSDate* date) {
    constexpr double year0 = -62'167'219'200;
    constexpr double year10000 = 253'402'300'800;
    if (!(date.timeIntervalSince1970 >= year0 && date.timeIntervalSince1970 < year10000)) {
        return nullptr;
    }
    std::string bytes = writePlist(OwnedNode(plist<"plist_new_date", PlistNode>(0, 0)).get(), true);
    const std::uint64_t bits =
        htobe64(std::bit_cast<std::uint64_t>(date.timeIntervalSinceReferenceDate));
    std::memcpy(&bytes[startOfLoneDate.size()], &bits, sizeof bits);
    return parsePlist(bytes, true);
}

NSDate* dateOfNode(PlistNode node) {
    const std::uint64_t bits = bigEndianAt(writePlist(node, true), startOfLoneDate.size(), 8);
    return [NSDate dateWithTimeIntervalSinceReferenceDate:std::bit_cast<double>(bits)];
}

PlistNode nodeOfNumber(NSNumber* number) {
    const char type = *number.objCType;
    if (type == 'B') {
        return plist<"plist_new_bool", PlistNode>(static_cast<std::uint8_t>(number.boolValue));
    }
    if (type == 'f' || type == 'd') {
        return plist<"plist_new_real", PlistNode>(number.doubleValue);
    }
    return number.longLongValue >= 0
               ? plist<"plist_new_uint", PlistNode>(number.unsignedLongLongValue)
               : nodeOfElement("<integer>" + textOf(number.stringValue) + "</integer>");
}

/// Nothing for a string that libplist would cut short or mangle.
std::optional<std::string> textForPlist(NSString* string) {
    std::optional<std::string> text = exactTextOf(string);
    return text && text->find('\0') == text->npos ? text : std::nullopt;
}

/// `value` is frozen. Null if some part of it cannot be written.
OwnedNode nodeOf(id value) {
    if (isInstanceOrProxy(value, NSString.class)) {
        const std::optional<std::string> text = textForPlist(value);
        return OwnedNode(text ? plist<"plist_new_string", PlistNode>(text->c_str()) : nullptr);
    }
    if (isInstanceOrProxy(value, NSNumber.class)) {
        return OwnedNode(nodeOfNumber(value));
    }
    if (isInstanceOrProxy(value, NSDate.class)) {
        return OwnedNode(nodeOfDate(value));
    }
    if (NSData* data = value; isInstanceOrProxy(data, NSData.class)) {
        return OwnedNode(plist<"plist_new_data", PlistNode>(data.bytes ?: "", data.length));
    }
    const bool isArray = isInstance(value, NSArray.class);
    OwnedNode whole(isArray ? plist<"plist_new_array", PlistNode>()
                            : plist<"plist_new_dict", PlistNode>());
    for (id each in isArray ? value
                            : [[value allKeys] sortedArrayUsingSelector:@selector(compare:)]) {
        OwnedNode part = nodeOf(isArray ? each : value[each]);
        const std::optional<std::string> key = isArray ? "" : textForPlist(each);
        if (!part || !key) {
            return nullptr;
        }
        isArray ? plist<"plist_array_append_item">(whole.get(), part.release())
                : plist<"plist_dict_set_item">(whole.get(), key->c_str(), part.release());
    }
    return whole;
}

id objectOfNode(PlistNode node, NSPropertyListReadOptions options, int depth);

id collectionOfNode(PlistNode node, bool isArray, NSPropertyListReadOptions options, int depth) {
    const Malloced<void> place(isArray ? valueOfNode<"plist_array_new_iter", void*>(node)
                                       : valueOfNode<"plist_dict_new_iter", void*>(node));
    id whole = isArray ? [NSMutableArray new] : [NSMutableDictionary new];
    for (;;) {
        char* key = nullptr;
        PlistNode part = nullptr;
        isArray ? plist<"plist_array_next_item">(node, place.get(), &part)
                : plist<"plist_dict_next_item">(node, place.get(), &key, &part);
        const Malloced<char> ownedKey(key);
        if (part == nullptr) {
            return options == NSPropertyListImmutable ? [whole copy] : whole;
        }
        id member = objectOfNode(part, options, depth + 1);
        NSString* name = key != nullptr ? @(key) : nil;
        if (member == nil || (!isArray && name == nil)) {
            return nil;
        }
        isArray ? [whole addObject:member] : [whole setObject:member forKey:name];
    }
}

/// Nil if it is nested too deep, or has what is not of a property list.
id objectOfNode(PlistNode node, NSPropertyListReadOptions options, int depth) {
    const bool hasMutableLeaves = options == NSPropertyListMutableContainersAndLeaves;
    std::uint64_t length = 0;
    switch (const auto type = plist<"plist_get_node_type", PlistType>(node)) {
        case PlistType::Bool:
            return valueOfNode<"plist_get_bool_val", std::uint8_t>(node) != 0 ? @YES : @NO;
        case PlistType::Integer: {
            const auto bits = valueOfNode<"plist_get_uint_val", std::int64_t>(node);
            return bits >= 0 || textOfElement(node, "<integer>").starts_with('-')
                       ? @(bits)
                       : @(static_cast<std::uint64_t>(bits));
        }
        case PlistType::Real:
            return @(valueOfNode<"plist_get_real_val", double>(node));
        case PlistType::Date:
            return dateOfNode(node);
        case PlistType::String: {
            const char* text = plist<"plist_get_string_ptr", const char*>(node, &length);
            return [[hasMutableLeaves ? NSMutableString.class : NSString.class alloc]
                initWithBytes:text
                       length:length
                     encoding:NSUTF8StringEncoding];
        }
        case PlistType::Data: {
            const char* bytes = plist<"plist_get_data_ptr", const char*>(node, &length);
            return [hasMutableLeaves ? NSMutableData.class : NSData.class dataWithBytes:bytes
                                                                                 length:length];
        }
        case PlistType::Array:
        case PlistType::Dictionary:
            return depth < deepestPropertyList
                       ? collectionOfNode(node, type == PlistType::Array, options, depth)
                       : nil;
        default:
            return nil;
    }
}

/// Always nil.
id refusePlist(NSError* __autoreleasing* error, const char* reason) {
    giveError(error, NSPropertyListReadCorruptError, reason);
    return nil;
}

id readPlist(std::string_view bytes, bool isBinary, NSPropertyListReadOptions options) {
    // libplist recurses as deep as the file nests, and only the file's length limits that.
    const auto withEnoughStack = [size = 64 * bytes.size()](auto work) {
        constexpr std::size_t spare = 256 << 10;
        size < spare ? work() : onNewStack(std::min(spare + size, largestPropertyList), work);
    };
    OwnedNode root;
    withEnoughStack([&] { root.reset(parsePlist(bytes, isBinary)); });
    id list = root ? objectOfNode(root.get(), options, 0) : nil;
    withEnoughStack([&] { root.reset(); });
    return list;
}

}  // namespace

namespace miniobjc::frameworks {

id frozenPropertyList(id value, int depth) {
    if (isInstanceOrProxy(value, NSString.class) || isInstanceOrProxy(value, NSNumber.class) ||
        isInstanceOrProxy(value, NSDate.class) || isInstanceOrProxy(value, NSData.class)) {
        return [value copy];
    }
    const bool isArray = isInstanceOrProxy(value, NSArray.class);
    if (depth == deepestPropertyList ||
        (!isArray && !isInstanceOrProxy(value, NSDictionary.class))) {
        return nil;
    }
    NSMutableArray* keys = [NSMutableArray new];
    NSMutableArray* members = [NSMutableArray new];
    for (id each in value) {
        id member = frozenPropertyList(isArray ? each : value[each], depth + 1);
        if (member == nil || (!isArray && !isInstanceOrProxy(each, NSString.class))) {
            return nil;
        }
        [keys addObject:each];
        [members addObject:member];
    }
    return isArray ? [members copy] : [NSDictionary dictionaryWithObjects:members forKeys:keys];
}

id readPropertyListFile(id place, Class kind, bool isMutable) {
    id list = [NSPropertyListSerialization
        propertyListWithData:readFile(place, nullptr) ?: [NSData data]
                     options:isMutable ? NSPropertyListMutableContainers : NSPropertyListImmutable
                      format:nullptr
                       error:nullptr];
    return isInstance(list, kind) ? list : nil;
}

bool writePropertyListFile(id list, id place, bool isAtomic) {
    NSData* data = [NSPropertyListSerialization dataWithPropertyList:list
                                                              format:NSPropertyListXMLFormat_v1_0
                                                             options:0
                                                               error:nullptr];
    return data != nil && writeFile(data, place, isAtomic ? NSDataWritingAtomic : 0, nullptr);
}

}  // namespace miniobjc::frameworks

@implementation NSPropertyListSerialization

+ (BOOL)propertyList:(id)list isValidForFormat:(NSPropertyListFormat)format {
    return [self dataWithPropertyList:list format:format options:0 error:nullptr] != nil;
}

+ (NSData*)dataWithPropertyList:(id)list
                         format:(NSPropertyListFormat)format
                        options:(NSPropertyListWriteOptions)options
                          error:(NSError**)error {
    const bool isBinary = format == NSPropertyListBinaryFormat_v1_0;
    id frozen = isBinary || format == NSPropertyListXMLFormat_v1_0 ? frozenPropertyList(list) : nil;
    const std::string bytes = miniobjc::runtime::reportingErrors([&] {
        const OwnedNode root = frozen != nil ? nodeOf(frozen) : nullptr;
        return root ? writePlist(root.get(), isBinary) : "";
    });
    if (bytes.empty()) {
        giveError(error, NSPropertyListWriteStreamError,
                  frozen == nil ? "Property list invalid for format: it may hold only strings, "
                                  "numbers, dates, data, arrays, and dictionaries with string keys"
                                : "Property list invalid for format: a string has a NUL or half "
                                  "of a character, or a date is outside the years 0 to 9999");
        return nil;
    }
    return [NSData dataWithBytes:bytes.data() length:bytes.size()];
}

+ (id)propertyListWithData:(NSData*)data
                   options:(NSPropertyListReadOptions)options
                    format:(NSPropertyListFormat*)format
                     error:(NSError**)error {
    if (!checkKind(self, _cmd, data, NSData.class)) {
        return nil;
    }
    std::string_view bytes(static_cast<const char*>(data.bytes), data.length);
    bytes.remove_prefix(bytes.starts_with("\uFEFF") ? 3 : 0);
    const bool isBinary = bytes.starts_with("bplist");
    if (bytes.empty() || bytes.size() > largestPropertyList) {
        return refusePlist(error, "The property list is empty, or larger than 1 GB");
    }
    if (isBinary && !isBinaryPlistSafeToRead(bytes)) {
        return refusePlist(
            error, "The binary property list is damaged or more than 512 deep, or its shared "
                   "parts come to more than a million values or 1 GB");
    }
    const std::optional<std::string> xml = isBinary ? "" : withTidyPlistValues(bytes);
    if (!xml) {
        return refusePlist(
            error, "The property list is not UTF-8, or has a NUL or a damaged number or date");
    }
    id list = miniobjc::runtime::reportingErrors(
        [&] { return readPlist(isBinary ? bytes : *xml, isBinary, options); });
    if (list == nil) {
        return refusePlist(
            error, "The data is not a property list in UTF-8 XML or binary, at most 512 deep");
    }
    if (format != nullptr) {
        *format = isBinary ? NSPropertyListBinaryFormat_v1_0 : NSPropertyListXMLFormat_v1_0;
    }
    return list;
}

@end
