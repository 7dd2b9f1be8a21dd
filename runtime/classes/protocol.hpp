// A protocol is a named list of method descriptions. Adopting one is a claim, which Apple's API
// never checks. Protocols are objects, and live for ever.
#pragma once

#include <list>
#include <string>
#include <string_view>
#include <vector>

#include "classes/objc_class.hpp"

namespace miniobjc::runtime {

struct ProtocolMethod {
    SEL name;
    const Signature* signature;
    bool isRequired;
    bool isInstanceMethod;
    const detail::SignatureInfo* cxxSignature = nullptr;  // If it was declared from C++.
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
bool conformsOrInherits(Class cls, Protocol* protocol);

// Locking: the caller of each function below holds Runtime.

MINIOBJC_EXPORT protocol_t* findProtocol(std::string_view name) noexcept;
MINIOBJC_EXPORT protocol_t& allocateProtocol(std::string_view name);
MINIOBJC_EXPORT void registerProtocol(protocol_t& protocol);

/// Returns false if the class conforms already.
MINIOBJC_EXPORT bool adoptProtocol(Class cls, Protocol* protocol);

}  // namespace miniobjc::runtime
