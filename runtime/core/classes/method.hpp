// A class's methods, and the ways in which they change.
//
// They are in lists, newest first, and the first match wins: that is how a category shadows a
// method. Beside the lists is an index of the first matches, so a search costs one probe per class.
//
// Locking: the caller of every function here holds Runtime.
#pragma once

#include <atomic>
#include <string_view>

#include <objc/runtime.h>

#include "core/base/hash_map.hpp"
#include "core/base/list_array.hpp"
#include "core/cxx/signature.hpp"

/// It begins as objc4's method_t does: name, types, imp.
struct objc_method {
    objc_method_description description{};
    std::atomic<IMP> imp{nullptr};
    Class owner = nullptr;
    std::string_view category;   // Empty for the class's own.
    bool isSynthesized = false;  // An accessor that ClassBuilder::property made.
    std::atomic<bool> hasNullImp{
        false};  // It only hides an inherited method; `imp` is _objc_msgForward.
    /// What the method was added with, and what method_getTypeEncoding shows.
    const miniobjc::runtime::Signature* declaredSignature = nullptr;
    /// What the present IMP really takes: it changes when IMPs are exchanged.
    std::atomic<const miniobjc::runtime::Signature*> signature{nullptr};
    miniobjc::runtime::HashEntry<SEL, Method> indexEntry;

    IMP givenImp() const noexcept { return hasNullImp ? nullptr : imp.load(); }
    SEL name() const noexcept { return description.name; }
};

namespace miniobjc::runtime {

using method_array_t = list_array_tt<objc_method>;
using method_list_t = method_array_t::List;

/// Methods that are made ready first, so that a failure leaves their class as it was.
class MINIOBJC_EXPORT NewMethods {
public:
    explicit NewMethods(std::size_t capacity) : list_(method_list_t::withRoomFor(capacity)) {}

    /// The text of `category` must last for ever.
    objc_method& add(SEL name, IMP imp, const Signature& signature,
                     std::string_view category = {}) noexcept;

    /// Puts the methods in front of the class's present ones, which they shadow. It can fail only
    /// where method_array_t::attach can.
    void attachTo(Class cls);

private:
    method_list_t::Owner list_;
};

MINIOBJC_EXPORT Method findOwnMethod(Class cls, SEL name) noexcept;
/// Searches `cls`, which may be null, and then its ancestors.
MINIOBJC_EXPORT Method findMethod(Class cls, SEL name) noexcept;

MINIOBJC_EXPORT void addMethod(Class cls, SEL name, IMP imp, const Signature& signature,
                               std::string_view category = {});

/// objc_retain, objc_alloc and the last release skip the message when they know that it would reach
/// NSObject's own method. This is the class flag that tells them that it might not, or 0.
MINIOBJC_EXPORT std::uintptr_t overrideFlag(Class cls, SEL name) noexcept;

/// Uncovers whatever it shadowed. Apple's API has no way to ask for this.
MINIOBJC_EXPORT void removeMethod(Method method) noexcept;

/// Returns the former IMP.
MINIOBJC_EXPORT IMP setImplementation(Method method, IMP imp, const Signature& signature) noexcept;

}  // namespace miniobjc::runtime
