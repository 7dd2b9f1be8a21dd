// Trace points: the runtime says what it is doing, and runtime/inspect listens.
//
// Out of line, a trace point is one test of a flag. The inline paths have none at all: a traced
// class keeps its cache out of their sight and counts as slow to retain, so they go out of line by
// a test that they make anyway.
#pragma once

#include <cstdint>
#include <string_view>

#include <objc/objc.h>

#include "core/hooks.hpp"

namespace miniobjc::runtime {

/// The comments name the fields of TraceEvent that each kind fills in.
enum class Trace : std::uint8_t {
    // Classes
    ClassRegistered,    // cls
    ClassDisposed,      // cls
    SuperclassChanged,  // cls
    MethodAdded,        // cls, selector, text: the category
    MethodChanged,      // cls, selector
    // Messaging
    Send,          // object, selector, cls: where the search starts
    SendToNil,     // selector
    CacheHit,      // cls, selector
    CacheMiss,     // cls, selector
    MethodAbsent,  // cls, selector
    MethodFound,   // cls, selector, text: the category
    CacheFilled,   // cls, selector, number: 1 if what is cached is a miss
    CacheGrown,    // cls, number: buckets
    CacheFlushed,  // cls, selector: null for all
    Initialize,    // cls
    Resolve,       // cls, selector
    Forward,       // object, selector, other: the new receiver
    Unrecognized,  // object, selector
    // The isa word: object, number: the new word
    Allocated,  // also address: null, unless the memory is the user's
    Retained,
    Released,
    MarkedDeallocating,
    MarkedAssociated,
    MarkedWeaklyReferenced,
    ClassChanged,  // also cls: the former class
    // Tables
    SideCountChanged,    // object, number: the count in the side table
    AssociationSet,      // object, address: the key, other: the value, number: the policy
    AssociationRemoved,  // object, address: the key, other: the value
    WeakRegistered,      // object, address: the variable
    WeakUnregistered,    // object, address: the variable
    WeakZeroed,          // object, address: the variable
    PoolPushed,          // address: the token
    PoolPopped,          // address: the token
    Autoreleased,        // object
    TakenBack,           // object: out of the pool, by the caller that it was returned to
    // Observing: object, selector: the key
    WillChange,
    DidChange,
    Notify,  // in place of the key, text: the key path; other: the observer, if it is an object
    // Teardown: object
    Dealloc,
    RootDealloc,  // also number: the isa word
    ObjectDispose,
    DestructInstance,
    CxxDestruct,  // also cls: whose ivars
    RemoveAssociations,
    ClearDeallocating,
    Freed,
};

struct TraceEvent {
    Trace kind;
    id object = nullptr;
    Class cls = nullptr;
    SEL selector = nullptr;
    id other = nullptr;
    const void* address = nullptr;
    std::uintptr_t number = 0;
    std::string_view text = {};
};

/// How many TraceScopes are open on this thread.
MINIOBJC_EXPORT extern __thread int traceDepth;

inline bool isTracing() noexcept {
    return hooks.trace != nullptr;
}

[[gnu::always_inline]] inline void trace(const TraceEvent& event) noexcept {
    if (isTracing()) [[unlikely]] {
        hooks.trace(TraceEvent(event), traceDepth);  // The copy keeps the stores in this branch.
    }
}

/// A trace point that the events of its scope are nested under.
class TraceScope {
public:
    [[gnu::always_inline]] explicit TraceScope(const TraceEvent& event) noexcept {
        if (isTracing()) [[unlikely]] {
            hooks.trace(TraceEvent(event), traceDepth++);
        }
    }
    TraceScope(const TraceScope&) = delete;
    ~TraceScope() {
        if (isTracing()) [[unlikely]] {
            --traceDepth;
        }
    }
};

}  // namespace miniobjc::runtime
