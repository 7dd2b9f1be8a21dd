// Types spelt as in a declaration.
#include <algorithm>

#include "core/base/encoding.hpp"
#include "core/base/errors.hpp"
#include "core/cxx/cxx_type.hpp"
#include "reflection/value_type.hpp"

namespace miniobjc::runtime {
namespace {

std::string_view scalarName(char code) noexcept {
    const ScalarType* scalar = findScalarType(code);
    return scalar != nullptr ? scalar->name : "?";
}

/// Drops the last arguments of a standard container, which nobody writes.
std::string withoutDefaults(std::string name) {
    for (const char* start :
         {", std::allocator<", ", std::less<", ", std::equal_to<", ", std::hash<"}) {
        for (std::size_t at = name.find(start); at != name.npos; at = name.find(start, at)) {
            std::size_t end = name.find('<', at) + 1;
            for (int depth = 1; depth > 0 && end < name.size(); ++end) {
                depth += name[end] == '<' ? 1 : name[end] == '>' ? -1 : 0;
            }
            if (name[end] == '>') {
                name.erase(at, end - at);
            } else {
                ++at;
            }
        }
    }
    return name;
}

}  // namespace

std::string spell(const detail::TypeInfo& type) {
    if (type.name != nullptr) {
        return withoutDefaults(cxxTypeOf(*type.name).name);
    }
    if (type.pointee == nullptr) {
        return std::string(scalarName(type.code));
    }
    const bool isConst = type.pointee->isConst;
    const bool isRvalue = type.isReferenceToValue && !isConst;
    const char* mark = !type.isReference ? "*" : isRvalue ? "&&" : "&";
    return type.pointee->code == '^'
               ? fmt::format("{}{}{}", spell(*type.pointee), isConst ? " const" : "", mark)
               : fmt::format("{}{}{}", isConst ? "const " : "", spell(*type.pointee), mark);
}

std::string_view quotedPart(std::string_view encoding) noexcept {
    return encoding.starts_with("@\"") ? encoding.substr(2, encoding.find('"', 2) - 2) : "";
}

std::string spell(std::string_view encoding) {
    const std::string_view type = withoutQualifiers(encoding);
    const bool isConst = encoding.find('r') < encoding.size() - type.size();
    const std::string prefix = isConst ? "const " : "";
    if (const std::string_view name = quotedPart(type); !name.empty()) {
        return name.starts_with('<') ? fmt::format("id{}", name) : fmt::format("{}*", name);
    }
    switch (type.front()) {
        case '@':
            return type.starts_with("@?") ? "block" : "id";
        case '^':
            return prefix + spell(type.substr(1)) + "*";
        case 'j':
            return prefix + "_Complex " + spell(type.substr(1));
        case '{':
        case '(':
            return prefix + std::string(aggregateName(type));
        case '[': {
            const std::size_t start = type.find_first_not_of("0123456789", 1);
            const std::string_view element = type.substr(start, type.size() - start - 1);
            std::string text = element.empty() ? "?" : spell(element);
            return text.insert(std::min(text.find('['), text.size()),
                               fmt::format("[{}]", type.substr(1, start - 1)));
        }
        default:
            return prefix + std::string(scalarName(type.front()));
    }
}

}  // namespace miniobjc::runtime
