#pragma once

#include <exception>

#include <miniobjc/detail/visibility.hpp>

namespace miniobjc::runtime {

/// An exception that is kept to be thrown later. Use it in place of std::exception_ptr, which
/// crashes in a program that links LLVM's libc++ first: that library then does all the throwing.
class MINIOBJC_EXPORT HeldException {
public:
    HeldException() = default;
    HeldException(const HeldException&) = delete;
    ~HeldException() {
        if (ofLlvm_ != nullptr) [[unlikely]] {
            releaseLlvms();
        }
    }

    /// Keeps the exception that is being handled, unless it has one already.
    void holdIfFirst() noexcept;

    void rethrowIfAny() const {
        if (ofGnu_ != nullptr || ofLlvm_ != nullptr) [[unlikely]] {
            rethrow();
        }
    }

private:
    [[noreturn]] void rethrow() const;
    void releaseLlvms() noexcept;

    std::exception_ptr ofGnu_;
    void* ofLlvm_ = nullptr;
};

}  // namespace miniobjc::runtime
