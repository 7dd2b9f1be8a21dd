// Retain and release, inline for the usual case: a packed isa with room in extra_rc, and a class
// that leaves counting to the runtime. runtime/core/lifetime/retain_release.cpp does all the rest.
#pragma once

#include <sys/single_threaded.h>

#include <miniobjc/detail/c_api.hpp>
#include <miniobjc/detail/layout.hpp>

namespace miniobjc::detail {

/// Adds `change` to an isa word that was last seen as `isa`, unless it is a case for the runtime.
[[gnu::always_inline]] inline bool tryCountInline(objc_object* object, std::uintptr_t isa,
                                                  std::uintptr_t change) noexcept {
    if ((isa & (isaNonpointer | isaDeallocating)) != isaNonpointer ||
        (classInIsa(isa)->bits.load() & slowCountingFlags) != 0) [[unlikely]] {
        return false;
    }
    if (__libc_single_threaded != 0) {
        isaWord(object).store(isa + change, std::memory_order_relaxed);  // There is no partner.
        return true;
    }
    return isaWord(object).compare_exchange_weak(isa, isa + change);
}

[[gnu::always_inline]] inline bool tryRetainInline(objc_object* object) noexcept {
    const std::uintptr_t isa = isaWord(object).load();
    const bool hasRoom = isa < 0 - isaCountOne;
    return hasRoom && tryCountInline(object, isa, isaCountOne);
}

/// It never makes the last release.
[[gnu::always_inline]] inline bool tryReleaseInline(objc_object* object) noexcept {
    const std::uintptr_t isa = isaWord(object).load();
    return isa >= isaCountOne && tryCountInline(object, isa, 0 - isaCountOne);
}

[[gnu::always_inline]] inline void retain(objc_object* object) {
    if (isInMemory(object) && !tryRetainInline(object)) [[unlikely]] {
        c::retain(object);
    }
}

[[gnu::always_inline]] inline void release(objc_object* object) {
    if (isInMemory(object) && !tryReleaseInline(object)) {
        c::release(object);
    }
}

}  // namespace miniobjc::detail
