#pragma once

#include <atomic>

#include "core/base/errors.hpp"
#include "core/hooks.hpp"

namespace miniobjc::runtime {

/// What Apple's objc_setHook_ functions do. The new hook chains to the former, so that is handed
/// out before any thread can be running the new one.
template <class Hook>
void chainHook(const char* setter, std::atomic<Hook>& slot, Hook hook, Hook* outFormer) {
    reportingErrors([&] {
        requireNonNull(hook, "objc_setHook: the hook");
        requireNonNull(outFormer, "objc_setHook: the place for the former hook");
        *outFormer = slot;
        while (!slot.compare_exchange_weak(*outFormer, hook)) {
        }
        hooks.didSetHandler(setter, reinterpret_cast<void*>(hook),
                            reinterpret_cast<void*>(*outFormer));
    });
}

}  // namespace miniobjc::runtime
