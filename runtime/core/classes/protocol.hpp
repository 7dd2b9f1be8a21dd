// A protocol is a named list of method descriptions. Adopting one is a claim, which Apple's API
// never checks. Protocols are objects, and live for ever.
#pragma once

#include <deque>
#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/classes/objc_class.hpp"

namespace miniobjc::runtime {

struct ProtocolMethod {
    SEL name;
    const Signature* signature;
    bool isRequired;
    bool isInstanceMethod;
    const char* extendedTypes = nullptr;  // With class names and block signatures, from clang.
};

/// Locking: Runtime.
struct protocol_t : objc_object {
    std::string name;
    bool isRegistered = false;
    std::vector<Protocol*> inherited;
    std::vector<ProtocolMethod> methods;
    std::list<objc_property> instanceProperties;
    std::list<objc_property> classProperties;
};

inline protocol_t& asProtocol(Protocol* protocol) noexcept {
    return *static_cast<protocol_t*>(protocol);
}

/// class_conformsToProtocol, for `cls` or any ancestor.
MINIOBJC_EXPORT bool conformsOrInherits(Class cls, Protocol* protocol);

// Locking: the caller of each function below holds Runtime.

/// Registered or not.
MINIOBJC_EXPORT std::deque<protocol_t>& allProtocols() noexcept;
MINIOBJC_EXPORT protocol_t* findProtocol(std::string_view name) noexcept;
MINIOBJC_EXPORT protocol_t& allocateProtocol(std::string_view name);
MINIOBJC_EXPORT void registerProtocol(protocol_t& protocol);

/// Searches what it inherits too. Without `isRequired`, either kind will do.
MINIOBJC_EXPORT const ProtocolMethod* findMethodIn(Protocol* protocol, SEL name,
                                                   std::optional<bool> isRequired,
                                                   bool isInstanceMethod);

/// Returns false if the class conforms already.
MINIOBJC_EXPORT bool adoptProtocol(Class cls, Protocol* protocol, const void* origin);

/// Empties and unregisters it. Its memory waits for the next protocol of its name.
MINIOBJC_EXPORT void retireProtocol(protocol_t& protocol);

}  // namespace miniobjc::runtime
