// Selector<Result(Arguments...)>: a method's name together with its signature.
#pragma once

#include <string_view>
#include <type_traits>

#include <miniobjc/detail/lookup.hpp>
#include <miniobjc/detail/wire.hpp>

namespace miniobjc {

template <class Signature>
class Selector {
    static_assert(!std::is_same_v<Signature, Signature>,
                  "a Selector's type is a plain function type, as in Selector<void(int)>");
};

/// Declare it `constinit`, and it costs nothing until its first use. The signature leaves out self.
/// Any two with the same name and signature are the same selector, in whichever library they are.
template <class Result, class... Arguments>
class Selector<Result(Arguments...)> {
public:
    /// A name made at run time is copied.
    constexpr explicit Selector(std::string_view name) : slot_{name} {
        if (!std::is_constant_evaluated()) {
            slot_.name = detail::internName(name);
        }
    }
    Selector(const Selector& other) noexcept { *this = other; }
    Selector& operator=(const Selector& other) noexcept {  // NOLINT(*-self-assignment): harmless.
        // Not the other's own text, which may be in a module that is unloaded first.
        const detail::TypedSelector* key = other.slot_.key.load();
        slot_.name = key != &detail::unresolvedSelector
                         ? std::string_view(reinterpret_cast<const char*>(key->selector),
                                            other.name().size())
                         : detail::internName(other.name());
        slot_.key = key;
        return *this;
    }

    constexpr std::string_view name() const noexcept { return slot_.name; }
    /// The `SEL` of Apple's C API.
    objc_selector* get() const { return detail::resolve(slot_, signature()).selector; }

    // For the rest of the library.
    const detail::SelectorSlot& slot() const noexcept { return slot_; }
    static const detail::SignatureInfo& signature() noexcept {
        return detail::signatureOf<Result, Arguments...>();
    }

private:
    detail::SelectorSlot slot_;
};

}  // namespace miniobjc
