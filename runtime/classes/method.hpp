// A class's methods, and the ways in which they change.
//
// objc4 keeps a sequence of method lists, newest first, and takes the first match. We keep the same
// order in one list, beside an index of the first matches, so a search costs one probe per class.
//
// Locking: the caller of every function here holds Runtime.
#pragma once

#include <atomic>
#include <forward_list>
#include <list>
#include <string>

#include <objc/runtime.h>

#include "base/hash_map.hpp"
#include "classes/signature.hpp"

namespace miniobjc::runtime {

/// A change of IMP through the C API in which a module's code came or went, kept for undoing it.
struct Replacement {
    IMP imp;
    IMP former;
    bool handedOutFormer;  // Its caller was given `former`, and may have kept it.
};

}  // namespace miniobjc::runtime

struct objc_method {
    objc_method_description description{};
    std::atomic<IMP> imp{nullptr};
    Class owner = nullptr;
    std::string category;        // Empty for the class's own.
    bool isSynthesized = false;  // An accessor that ClassBuilder::property made.
    /// What the method was added with, and what method_getTypeEncoding shows.
    const miniobjc::runtime::Signature* declaredSignature = nullptr;
    /// What the present IMP really takes: it changes when IMPs are exchanged.
    std::atomic<const miniobjc::runtime::Signature*> signature{nullptr};
    miniobjc::runtime::HashEntry<SEL, Method> indexEntry;

    // For unloading modules.
    IMP firstImp = nullptr;
    const void* origin = nullptr;  // The code of firstImp, once there are modules.
    std::uint64_t addedAt = 0;     // The classGeneration then.
    std::forward_list<miniobjc::runtime::Replacement> replacements;  // Newest first.

    SEL name() const noexcept { return description.name; }
};

namespace miniobjc::runtime {

/// Methods that are ready to attach. Making them can fail; attaching them cannot.
class MethodList {
public:
    MINIOBJC_EXPORT objc_method& add(SEL name, IMP imp, const Signature& signature,
                                     std::string_view category = {});

    /// Puts the methods in front of the class's present ones, which they shadow.
    MINIOBJC_EXPORT void attachTo(Class cls) noexcept;

private:
    std::list<objc_method> methods_;
};

MINIOBJC_EXPORT Method findOwnMethod(Class cls, SEL name) noexcept;
/// Searches `cls`, which may be null, and then its ancestors.
MINIOBJC_EXPORT Method findMethod(Class cls, SEL name) noexcept;

MINIOBJC_EXPORT void addMethod(Class cls, SEL name, IMP imp, const Signature& signature,
                               std::string_view category = {});

/// objc_retain, objc_alloc and the last release skip the message when they know that it would reach
/// NSObject's own method. This is the class flag that tells them that it might not, or 0.
std::uintptr_t overrideFlag(Class cls, SEL name) noexcept;

/// Uncovers whatever it shadowed. Only unloading a module removes a method.
void removeMethod(Method method) noexcept;

/// Returns the former IMP.
IMP setImplementation(Method method, IMP imp, const Signature& signature) noexcept;

}  // namespace miniobjc::runtime
