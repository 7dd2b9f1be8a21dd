#include "core/base/cleanup.hpp"

// Only LLVM's libc++abi has these. The first gives null for an exception that it did not throw.
extern "C" {
[[gnu::weak]] void* __cxa_current_primary_exception() noexcept;
[[gnu::weak]] void __cxa_rethrow_primary_exception(void* exception);
[[gnu::weak]] void __cxa_decrement_exception_refcount(void* exception) noexcept;
}

namespace miniobjc::runtime {

void FirstException::holdIfFirst() noexcept {
    if (ofGnu_ != nullptr || ofLlvm_ != nullptr) {
        return;
    }
    if (__cxa_current_primary_exception != nullptr) {
        ofLlvm_ = __cxa_current_primary_exception();
    }
    if (ofLlvm_ == nullptr) {
        ofGnu_ = std::current_exception();
    }
}

void FirstException::throwHeld() const {
    if (ofLlvm_ == nullptr) {
        std::rethrow_exception(ofGnu_);
    }
    __cxa_rethrow_primary_exception(ofLlvm_);
    std::terminate();  // It returns if nothing catches the exception.
}

void FirstException::releaseLlvms() noexcept {
    __cxa_decrement_exception_refcount(ofLlvm_);
}

}  // namespace miniobjc::runtime
