// Every change to a live isa word is a compare-and-swap of the whole, because other threads may be
// counting, setting its flags or changing its class at the same moment.
#pragma once

#include "core/base/trace.hpp"
#include "core/classes/registry.hpp"

namespace miniobjc::runtime {

/// One step with its event, so that a trace has the words in their true order. Besides, once our
/// reference is gone, another thread may free the object.
[[gnu::cold, gnu::noinline]] inline bool replaceIsaAndTrace(id object, isa_t seen, isa_t next,
                                                            Trace kind) noexcept {
    const TraceLock lock;
    const bool replaced = object->isa.compare_exchange_strong(seen, next);
    if (replaced) {
        Class former = kind == Trace::ClassChanged ? seen.cls() : Nil;
        trace({.kind = kind, .object = object, .cls = former, .number = next.bits()});
    }
    return replaced;
}

/// On failure, `seen` becomes the present word.
inline bool replaceIsa(id object, isa_t& seen, isa_t next, Trace kind) noexcept {
    if (!isTracing()) [[likely]] {
        return object->isa.compare_exchange_weak(seen, next);
    }
    const bool replaced = replaceIsaAndTrace(object, seen, next, kind);
    seen = replaced ? seen : object->isa.load();
    return replaced;
}

}  // namespace miniobjc::runtime
