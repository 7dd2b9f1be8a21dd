// Key-value coding from C++ goes as Apple's messages, so that overrides count. What those messages
// have no room for waits in these scopes, on the sender's thread.
#pragma once

#include <string_view>
#include <utility>

#include "core/cxx/unsettled.hpp"
#include "core/messaging/lookup.hpp"
#include "reflection/boxing.hpp"

namespace miniobjc::runtime {

/// A set that is to convert nothing. It is known again by its value or its last key, since an
/// override may pass on another of either.
class ExactSet {
public:
    ExactSet(id value, std::string_view key) noexcept
        : value_(value), key_(key), outer_(std::exchange(current, this)) {}
    /// Hides the one that is under way.
    ExactSet() noexcept : outer_(std::exchange(current, nullptr)) {}
    ExactSet(const ExactSet&) = delete;
    ~ExactSet() { current = outer_; }

    static Conversion conversionFor(id value, std::string_view key) noexcept {
        return current != nullptr && (current->value_ == value || current->key_ == key)
                   ? Conversion::Exact
                   : Conversion::Lenient;
    }

private:
    static inline constinit thread_local const ExactSet* current = nullptr;

    id value_ = nil;
    std::string_view key_;
    const ExactSet* outer_;
};

/// The sender's static type for an object, which says how much of it is sure to be there while it
/// is being constructed or destroyed.
class KnownAs {
public:
    KnownAs(id object, detail::TypeName* type) noexcept
        : object_(object), type_(type), outer_(std::exchange(current, this)) {}
    KnownAs(const KnownAs&) = delete;
    ~KnownAs() { current = outer_; }

    /// As startForUnsettled.
    static Class startFor(id object, SEL selector) {
        const bool isKnown = current != nullptr && current->object_ == object;
        return startForUnsettled(object, selector, isKnown ? current->type_ : nullptr);
    }

private:
    static inline constinit thread_local const KnownAs* current = nullptr;

    id object_;
    detail::TypeName* type_;
    const KnownAs* outer_;
};

/// A send that reaches no override whose members are not there.
template <class Result = void, class... Arguments>
Result sendToBuiltPart(id receiver, SEL selector, Arguments... arguments) {
    if (!isUnsettled(receiver)) [[likely]] {
        return sendMessage<Result>(receiver, selector, arguments...);
    }
    const IMP imp = lookUpImpOrForward({receiver, selector, KnownAs::startFor(receiver, selector)});
    return callImp<Result>(imp, receiver, selector, arguments...);
}

}  // namespace miniobjc::runtime
