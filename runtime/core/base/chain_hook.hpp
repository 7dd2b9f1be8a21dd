// The hooks and handlers that a program installs. Each is noted under the name of its `setter`,
// since a module cannot be unloaded while one of its functions is installed.
#pragma once

#include <atomic>

#include "core/base/errors.hpp"
#include "core/hooks.hpp"

namespace miniobjc::runtime {

/// Returns the former one.
template <class Handler>
Handler replaceHandler(const char* setter, std::atomic<Handler>& slot, Handler handler) noexcept {
    hooks.didSetHandler(setter, reinterpret_cast<void*>(handler), nullptr);
    return slot.exchange(handler);
}

/// What Apple's objc_setHook_ functions do.
template <class Hook>
void chainHook(const char* setter, std::atomic<Hook>& slot, Hook hook, Hook* outFormer) {
    reportingErrors([&] {
        requireNonNull(hook, "objc_setHook: the hook");
        requireNonNull(outFormer, "objc_setHook: the place for the former hook");
        putInFront(slot, hook, *outFormer);
        hooks.didSetHandler(setter, reinterpret_cast<void*>(hook),
                            reinterpret_cast<void*>(*outFormer));
    });
}

}  // namespace miniobjc::runtime
