// Retain and release, inline for the usual case: a packed isa with room in extra_rc, and a class
// that leaves counting to the runtime. runtime/core/lifetime/retain_release.cpp does all the rest.
#pragma once

#include <miniobjc/detail/c_api.hpp>
#include <miniobjc/detail/layout.hpp>
#include <miniobjc/detail/sole_writer.hpp>

namespace miniobjc::detail {

/// Adds `change` to an isa word that was last seen as `isa`, unless it is a case for the runtime.
[[gnu::always_inline]] inline bool tryCountInline(objc_object* object, std::uintptr_t isa,
                                                  std::uintptr_t change) noexcept {
    const std::uintptr_t bits = classInIsa(isa)->bits.load();
    if ((isa & (isaNonpointer | isaDeallocating)) != isaNonpointer ||
        (bits & slowCountingFlags) != 0) [[unlikely]] {
        return false;
    }
    const IsaWriter& writer = isaWriterIn(bits);
    return asSoleWriter(writer, [=] { return addAlone(isaWord(object), change); }) ||
           (writer.load() == anyThread && isaWord(object).compare_exchange_weak(isa, isa + change));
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
