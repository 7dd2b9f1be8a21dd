// A key names a property, and a key path is keys joined by dots. We intern a key as a selector.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include <miniobjc/collections.hpp>

#include "calls/class_memo.hpp"
#include "core/base/errors.hpp"
#include "core/classes/property.hpp"
#include "core/classes/selector.hpp"
#include "values/string.hpp"

namespace miniobjc::runtime {

using Key = SEL;
using KeyPath = std::vector<Key>;

constexpr std::size_t maxKeyLength = 4096;
constexpr std::size_t maxKeysInPath = 100;

inline Key internKey(std::string_view name) {
    if (name.size() > maxKeyLength || name.find('\0') != std::string_view::npos) {
        refuse(ErrorKind::InvalidArgument, "a key cannot {}",
               name.size() > maxKeyLength ? fmt::format("be longer than {} bytes", maxKeyLength)
                                          : "contain a NUL character");
    }
    return internSelector(name);
}

inline void checkLengthOfPath(std::string_view path) {
    if (static_cast<std::size_t>(std::count(path.begin(), path.end(), '.')) >= maxKeysInPath) {
        refuse(ErrorKind::InvalidArgument, "a key path cannot have more than {} keys",
               maxKeysInPath);
    }
}

inline KeyPath parseKeyPath(std::string_view text) {
    checkLengthOfPath(text);
    KeyPath path;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find('.', start), text.size());
        if (end == start) {
            refuse(ErrorKind::InvalidArgument, "the key path \"{}\" has an empty key", text);
        }
        path.push_back(internKey(text.substr(start, end - start)));
        start = end + 1;
    }
    return path;
}

/// The text of a key or key path that came as an object.
inline std::string textOfKey(id key) {
    const String text = String::from(key);
    if (!text) {
        refuse(ErrorKind::InvalidArgument, "a key must be a string, not {}",
               object_getClassName(key));
    }
    return text.str();
}

/// The key that came as an object. A tagged string or a literal, as most are, is interned once.
inline Key keyOf(id name) {
    struct Known {
        id name;
        Key key;
    };
    Known& known = memoFor<Known>(name);
    const bool isLiteral = detail::isInMemory(name) && name->getIsa() == &NSConstantStringClass;
    // The next plugin may have another literal at the same address.
    const auto hasSameText = [&] {
        const auto* literal = reinterpret_cast<const ConstantString*>(name);
        return std::string_view(literal->bytes, literal->size) == nameOf(known.key);
    };
    if (known.name == name && (isTaggedPointer(name) || (isLiteral && hasSameText()))) [[likely]] {
        return known.key;
    }
    Key key = internKey(textOfKey(name));
    if (isTaggedPointer(name) || isLiteral) {
        known = {name, key};
    }
    return key;
}

/// Fills in a pattern such as "insertObject:in<Key>AtIndex:" or "_<key>".
inline std::string nameFor(std::string_view pattern, Key key) {
    std::string name(pattern);
    for (auto at = name.find('<'); at != std::string::npos;) {
        const std::string word = name[at + 1] == 'K' ? capitalized(nameOf(key)) : nameOf(key);
        name.replace(at, std::string_view("<key>").size(), word);
        at = name.find('<', at + word.size());
    }
    return name;
}

inline SEL selectorFor(std::string_view pattern, Key key) {
    return internSelector(nameFor(pattern, key));
}

}  // namespace miniobjc::runtime
