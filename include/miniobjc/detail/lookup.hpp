// How a typed send finds its IMP: one inline probe of the class's cache, and else the runtime.
#pragma once

#include <atomic>
#include <optional>
#include <string_view>

#include <miniobjc/detail/layout.hpp>
#include <miniobjc/detail/type_info.hpp>
#include <miniobjc/error.hpp>

namespace miniobjc::detail {

/// The key of a Selector that has not been used yet. No cache holds it.
MINIOBJC_EXPORT extern const TypedSelector unresolvedSelector;

/// The part of a Selector that does not depend on its signature.
struct SelectorSlot {
    std::string_view name;
    mutable std::atomic<const TypedSelector*> key{&unresolvedSelector};
};

/// A copy of `name` that lives for ever.
MINIOBJC_EXPORT std::string_view internName(std::string_view name);

MINIOBJC_EXPORT const TypedSelector& resolve(const SelectorSlot& slot,
                                             const SignatureInfo& signature);

/// Whom to call. Forwarding may have changed the receiver. A null IMP means "act as for nil".
struct Target {
    objc_object* receiver;
    Imp imp;
};

/// The search starts at `start`, or if that is null, at the receiver's class. `staticType` is
/// what the sender knows the receiver as. It is `cold` so that the compiler moves each call of it
/// out of the way of the cache hit.
[[gnu::cold]] MINIOBJC_EXPORT Target findTarget(objc_object* receiver, const SelectorSlot& slot,
                                                const SignatureInfo& signature, objc_class* start,
                                                TypeName* staticType);

/// Looks only where the key belongs; a collision is left to findTarget.
inline Imp probeCache(ClassHead* cls, const TypedSelector* key) noexcept {
    bucket_t& bucket = bucketAt(cls->buckets.load(), reinterpret_cast<std::uintptr_t>(key));
    if (bucket._key.load() != key) [[unlikely]] {
        return nullptr;
    }
    return bucket._imp.load();
}

/// While it lives, an error in one send on this thread is stored here and not reported. Errors in
/// the sends that the method makes in turn are not its business.
struct MINIOBJC_EXPORT ErrorTrap {
    ErrorTrap(objc_object* receiver, objc_selector* selector) noexcept;
    ErrorTrap(const ErrorTrap&) = delete;
    ErrorTrap& operator=(const ErrorTrap&) = delete;
    ~ErrorTrap();

    objc_object* receiver;
    objc_selector* selector;
    ErrorTrap* outer;
    std::optional<Error> error;
    bool hasFoundMethod = false;
    bool isSpent = false;  // The method is running, so an error like ours belongs to a nested send.
};

extern "C" MINIOBJC_EXPORT __thread ErrorTrap* miniobjc_errorTrap
    __attribute__((tls_model("initial-exec")));

/// Called where the method of a trySend has surely begun, if `selector` is that send's.
inline void spendErrorTrap(objc_selector* selector) noexcept {
    if (ErrorTrap* trap = miniobjc_errorTrap;
        trap != nullptr && trap->hasFoundMethod && trap->selector == selector) [[unlikely]] {
        trap->isSpent = true;
    }
}

/// Reports a send that has no result, and whose type has no empty value to give in its place.
MINIOBJC_EXPORT void reportNoResult(objc_object* receiver, objc_selector* selector, TypeName& type);
/// For an Outcome that is asked for what it does not have. `error` is null if it has none.
[[noreturn]] MINIOBJC_EXPORT void reportWrongOutcome(const Error* error);
/// The caller needs a result and there is none, not even after the error handler has returned.
[[noreturn]] MINIOBJC_EXPORT void failWithoutResult(objc_selector* selector) noexcept;

}  // namespace miniobjc::detail
