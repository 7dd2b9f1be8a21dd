// Calling a method, and being called as one, when its signature is known only at run time.
//
// For a signature from C++ the compiler has written both halves; for an encoding, libffi does it.
// Either way the arguments are an array of pointers, one to each argument after self and _cmd. For
// a reference, that is a pointer to a pointer.
#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <vector>

#include "calls/value_type.hpp"
#include "core/base/lock.hpp"
#include "core/cxx/signature.hpp"

namespace miniobjc::runtime {

/// `result` is uninitialised memory for the callee to fill. Arguments passed by value may be moved
/// from.
using CallHandler = void (*)(id self, SEL selector, void* result, void* const* arguments);

class ForeignCall;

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
    std::span<const ValueType> arguments() const noexcept { return std::span(types_).subspan(1); }

    /// False if the encoding does not tell how its values are passed. The two below then refuse.
    bool isCallable() const noexcept;

    /// Exceptions pass through. Objects are neither retained nor released.
    void call(IMP imp, id self, SEL selector, void* result, void* const* arguments) const {
        if (const detail::SignatureInfo* info = signature_.cxxInfo;
            info != nullptr && foreign_ == nullptr) {
            info->call(reinterpret_cast<detail::Imp>(imp), self, selector, result, arguments);
        } else {
            callForeign(imp, self, selector, result, arguments);
        }
    }

    /// An IMP of this shape that hands its arguments to `handler`. It is made once for each
    /// handler. Locking: the caller holds no lock.
    IMP impFor(CallHandler handler) const;

private:
    explicit MethodShape(const Signature& signature);
    static const MethodShape& make(const Signature& signature);
    void requireCallable() const;
    void callForeign(IMP imp, id self, SEL selector, void* result, void* const* arguments) const;

    struct Receiver : detail::PackedCallReceiver {
        IMP imp = nullptr;
    };

    const Signature& signature_;
    std::vector<ValueType> types_;          // The result, then the arguments.
    std::unique_ptr<ForeignCall> foreign_;  // For an encoding that libffi can describe.
    mutable GuardedMember<std::vector<std::unique_ptr<Receiver>>, LockRank::Runtime> receivers_;
};

}  // namespace miniobjc::runtime
