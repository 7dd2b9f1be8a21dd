#include "base/errors.hpp"

#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "base/lock.hpp"

namespace miniobjc {
namespace {

constinit std::atomic<ErrorHandler> errorHandler{nullptr};

}  // namespace

Error::~Error() = default;

ErrorHandler setErrorHandler(ErrorHandler handler) noexcept {
    return errorHandler.exchange(handler);
}

void runtime::report(const Error& error) {
    assertNoLocksHeld();
    const ErrorHandler handler = errorHandler.load();
    if (handler == nullptr) {
        throw Error(error);
    }
    handler(error);
}

void runtime::logLine(std::string_view text) noexcept {
    std::fprintf(stderr, "objc[%d]: %.*s\n", getpid(), static_cast<int>(text.size()), text.data());
}

void runtime::fatalLine(std::string_view text) noexcept {
    logLine(text);
    std::abort();
}

}  // namespace miniobjc
