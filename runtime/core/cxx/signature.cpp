#include "core/cxx/signature.hpp"

#include <algorithm>
#include <deque>

#include "core/base/encoding.hpp"
#include "core/base/errors.hpp"
#include "core/base/hash_map.hpp"
#include "core/base/lock.hpp"

namespace miniobjc::runtime {
namespace {

struct SignatureTable {
    std::deque<Signature> all;
    HashMap<std::string_view, const Signature*> byEncoding;
    HashMap<const CxxType*, std::vector<Signature*>> byCxxType;
};

Guarded<SignatureTable>& signatures() {
    static auto& table = *new Guarded<SignatureTable>;
    return table;
}

std::size_t shapeOf(const detail::TypeInfo& value) noexcept {
    return (value.size * 4096 + value.alignment) * 8 + (value.isTrivial ? 4 : 0) +
           (value.copiesAsBytes ? 2 : 0) + (value.move != nullptr ? 1 : 0);
}

std::size_t shapesOf(const detail::SignatureInfo& info) noexcept {
    std::size_t shapes = 0;
    for (std::size_t index = 0; index <= info.argumentCount; ++index) {
        // What a reference leads to may be incomplete in one file, and so does not count.
        shapes = shapes * 0x100'0000'01b3 +
                 (info.types[index]->isReference ? 0 : shapeOf(*info.types[index]));
    }
    return shapes;
}

bool isSameAggregate(std::string_view encoding, const detail::TypeInfo& type) {
    const std::string_view name = aggregateName(encoding);
    const auto layout = layoutOf(encoding);
    const bool isPointee = type.size == 0;
    if (!couldHaveSameFields(encoding, encodingOf(type))) {
        return false;
    }
    if (name == "?") {  // `typedef struct { ... } Name` has no name of its own.
        return isPointee || (layout && type.isTrivial && layout->size == type.size);
    }
    // An encoding does not show a C++ class's empty bases or its padding, so trust the name.
    return name == cxxTypeOf(*type.name).shortName &&
           (isPointee || !layout || layout->size <= type.size);
}

bool isSamePointee(std::string_view encoding, const detail::TypeInfo& pointee) {
    // clang also writes "v" for a C++ class that it declines to describe.
    return encoding == "v" || pointee.code == 'v' || isSameType(encoding, pointee);
}

}  // namespace

std::string encodingOf(const detail::SignatureInfo& info) {
    std::string arguments = "@0:8";
    std::size_t offset = 16;
    for (std::size_t index = 1; index <= info.argumentCount; ++index) {
        arguments += fmt::format("{}{}", encodingOf(*info.types[index]), offset);
        offset += std::max(info.types[index]->size, sizeof(int));
    }
    return fmt::format("{}{}{}", encodingOf(*info.types[0]), offset, arguments);
}

const Signature& internSignature(std::string_view encoding) {
    const auto table = signatures().lock();
    if (const Signature* const* known = table->byEncoding.find(encoding)) {
        return **known;
    }
    splitMethodTypes(encoding);
    auto entry = std::make_unique<decltype(table->byEncoding)::Entry>();
    entry->value = &table->all.emplace_back(Signature{std::string(encoding)});
    entry->key = entry->value->encoding;
    return *table->byEncoding.insert(std::move(entry));
}

const Signature& internSignature(const detail::SignatureInfo& info) {
    const CxxType& type = cxxTypeOf(*info.name);
    std::string encoding = encodingOf(info);  // Takes the type table's lock.

    const auto table = signatures().lock();
    std::vector<Signature*>& namesakes = table->byCxxType[&type];
    namesakes.reserve(namesakes.size() + 1);
    const auto known = std::find_if(namesakes.begin(), namesakes.end(), [&](const Signature* each) {
        return each->shapes == shapesOf(info);
    });
    Signature* signature = known != namesakes.end()
                               ? *known
                               : namesakes.emplace_back(&table->all.emplace_back(
                                     Signature{std::move(encoding), &type, shapesOf(info)}));
    if (std::count(signature->allInfos.begin(), signature->allInfos.end(), &info) == 0) {
        signature->allInfos.push_back(&info);
    }
    if (signature->cxxInfo == nullptr) {
        signature->cxxInfo = &info;
    }
    return *signature;
}

std::vector<const Signature*> forgetSignatureInfos(AddressRange module) {
    std::vector<const Signature*> changed;
    const auto table = signatures().lock();
    for (Signature& signature : table->all) {
        std::erase_if(signature.allInfos, [&](const auto* info) { return module.contains(info); });
        if (module.contains(signature.cxxInfo)) {
            signature.cxxInfo = signature.allInfos.empty() ? nullptr : signature.allInfos.front();
            changed.push_back(&signature);
        }
    }
    return changed;
}

bool isSameType(std::string_view encoding, const detail::TypeInfo& type) {
    encoding = withoutQualifiers(encoding);
    switch (const char code = encoding.front()) {
        case '{':
        case '(':
            return code == type.code && isSameAggregate(encoding, type);
        case '^':
            return type.code == '^' && isSamePointee(encoding.substr(1), *type.pointee);
        case '*':
            return type.code == '^' &&
                   (isSamePointee("c", *type.pointee) || type.pointee->code == 'C');
        case 'l':
            return type.code == 'i';
        case 'L':
            return type.code == 'I';
        default:
            return code == type.code;
    }
}

bool haveSameShape(const detail::TypeInfo& one, const detail::TypeInfo& other) noexcept {
    return one.size == 0 || other.size == 0 || shapeOf(one) == shapeOf(other);
}

bool isCallableAs(const Signature& method, const detail::SignatureInfo& caller) {
    if (method.cxxType != nullptr) {
        return method.cxxType == &cxxTypeOf(*caller.name) && method.shapes == shapesOf(caller);
    }
    const std::vector<std::string_view> types = splitMethodTypes(method.encoding);
    if (types.size() != caller.argumentCount + 3) {
        return false;
    }
    // A class is an object, so it may go wherever one is expected.
    const auto codeAt = [&](std::size_t index) { return withoutQualifiers(types[index]).front(); };
    bool agrees = isSameType(types[0], *caller.types[0]) ||
                  (codeAt(0) == '#' && caller.types[0]->code == '@');
    for (std::size_t index = 1; index <= caller.argumentCount; ++index) {
        agrees = agrees && (isSameType(types[index + 2], *caller.types[index]) ||
                            (codeAt(index + 2) == '@' && caller.types[index]->code == '#'));
    }
    return agrees;
}

std::string describe(const Signature& signature) {
    return signature.cxxType != nullptr ? signature.cxxType->name
                                        : fmt::format("\"{}\"", signature.encoding);
}

}  // namespace miniobjc::runtime
