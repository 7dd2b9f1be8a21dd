// Calling a method, and being called as one, when its signature is known only at run time.
//
// For a signature from C++ the compiler has written both halves; for an encoding, ForeignCall does
// it. Either way the arguments are an array of pointers, one to each argument after self and _cmd.
// For a reference, that is a pointer to a pointer.
#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/base/lock.hpp"
#include "core/cxx/signature.hpp"
#include "reflection/value_type.hpp"

namespace miniobjc::runtime {

/// `result` is uninitialised memory for the callee to fill. Arguments passed by value may be moved
/// from.
using CallHandler = void (*)(id self, SEL selector, void* result, void* const* arguments);

class ForeignCall;

/// The closure of an IMP that hands its arguments to `handler`.
struct CallReceiver : detail::PackedCallReceiver {
    const ForeignCall* foreign = nullptr;
};

/// Interned, like the Signature that it is made from.
class MethodShape {
public:
    /// Takes no lock after the first time.
    static const MethodShape& of(const Signature& signature) {
        const void* known = std::atomic_ref(signature.shape).load();
        return known != nullptr ? *static_cast<const MethodShape*>(known) : make(signature);
    }
    ~MethodShape();

    /// The signature has lost the module that described it. Its shape, if it has one, goes over to
    /// another library's description, or else goes away.
    static void refresh(const Signature& signature);

    const Signature& signature() const noexcept { return signature_; }
    const ValueType& result() const noexcept { return types_.front(); }
    /// Those after self and _cmd; for a block, those after the block itself.
    std::span<const ValueType> arguments() const noexcept {
        return allArguments().subspan(hiddenCount_);
    }
    std::span<const ValueType> allArguments() const noexcept {
        return std::span(types_).subspan(1);
    }
    /// The result and then all the arguments, each as the encoding spells it.
    std::span<const std::string> spellings() const noexcept { return spellings_; }

    bool hasSelector() const noexcept { return hiddenCount_ == 2; }
    bool isOfBlock() const noexcept { return types_.size() > 1 && types_[1].encoding() == "@?"; }
    /// Whether a sender must use the _stret forms. Never so on AArch64.
    bool usesStret() const noexcept { return usesStret_; }

    /// False if it is no method's, or if the encoding does not tell how its values are passed.
    bool isCallable() const noexcept { return hasSelector() && obstacle_.empty(); }
    /// The same, but it refuses and says why. A block's shape passes too.
    void requireCallable() const;

    /// Exceptions pass through. Objects are neither retained nor released.
    [[gnu::noinline]] void call(IMP imp, id self, SEL selector, void* result,
                                void* const* arguments) const;

    /// As for a send to nil: an IMP must fill its result even when it has none to give. False if
    /// the type has no empty value.
    bool giveEmptyResult(void* memory) const;

    /// An IMP of this shape that hands its arguments to `handler`. It is made once for each
    /// handler. Locking: the caller holds no lock.
    IMP impFor(CallHandler handler) const;
    /// For a closure trampoline of one's own: fills in `receiver`, and returns the function.
    IMP entryFor(CallReceiver& receiver) const;

private:
    explicit MethodShape(const Signature& signature);
    static const MethodShape& make(const Signature& signature);
    void readEncoding();
    std::string prepareForeignCall();

    struct Receiver : CallReceiver {
        IMP imp = nullptr;
    };

    const Signature& signature_;
    std::vector<ValueType> types_;  // The result, then all the arguments.
    std::vector<std::string> spellings_;
    std::size_t hiddenCount_ = 2;
    bool usesStret_ = false;
    std::string obstacle_;                  // Why it cannot be called.
    std::unique_ptr<ForeignCall> foreign_;  // For an encoding that can.
    mutable GuardedMember<std::vector<std::unique_ptr<Receiver>>, LockRank::Runtime> receivers_;
};

}  // namespace miniobjc::runtime
