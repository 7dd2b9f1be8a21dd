// How an object that a C++ constructor builds gets its isa.
//
// To a compiler, memory holds nothing before a constructor starts, so an isa stored there earlier
// may be dropped or overwritten. The runtime therefore sets the isa aside in a thread-local, and
// Object's constructor, which is the first to run, claims it.
#pragma once

#include <cstdint>
#include <utility>

#include <miniobjc/detail/type_info.hpp>

namespace miniobjc::detail {

struct PendingIsa {
    objc_object* object = nullptr;
    std::uintptr_t isa = 0;
    PendingIsa* outer = nullptr;  // A base's initialiser list may make other objects first.
};

extern "C" MINIOBJC_EXPORT __thread PendingIsa* miniobjc_pendingIsa
    __attribute__((tls_model("initial-exec")));

[[noreturn]] MINIOBJC_EXPORT void reportStrayObject();

/// An error if the runtime did not allocate `object`.
inline void claimIsa(void* object) {
    const PendingIsa* pending = miniobjc_pendingIsa;
    if (pending == nullptr || pending->object != object) [[unlikely]] {
        reportStrayObject();
    }
    // Pairs with whatever hands the object to another thread.
    isaWord(pending->object).store(pending->isa, std::memory_order_release);
    miniobjc_pendingIsa = pending->outer;
}

/// The steps of make<T> around the constructor.
class MINIOBJC_EXPORT Construction {
public:
    /// Allocates an instance of `cls`, or if that is null, of the class defined for `type`.
    Construction(TypeName& type, objc_class* cls);
    Construction(const Construction&) = delete;
    Construction& operator=(const Construction&) = delete;
    ~Construction() {
        if (pending_.object != nullptr) {
            abandon();  // The constructor threw.
        }
    }

    /// Null if there was an error and the handler returned.
    void* memory() const noexcept { return pending_.object; }
    /// Hands over the object, at +1.
    objc_object* finish() {
        return isSubclass_ ? finishSubclass() : std::exchange(pending_.object, nullptr);
    }

private:
    /// A subclass may have ivars of its own to construct.
    objc_object* finishSubclass();
    void abandon() noexcept;

    PendingIsa pending_;
    bool isSubclass_;
};

}  // namespace miniobjc::detail
