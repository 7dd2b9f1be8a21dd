// An observer may set a property, whose observer may set another. If they come round in a circle,
// as two fields that are bound to each other do, that would end only when the stack did.
#pragma once

#include "coding/key.hpp"

namespace miniobjc::runtime {

/// Stands around each call to an observer.
class NestedCall {
public:
    NestedCall() noexcept { ++depth; }
    NestedCall(const NestedCall&) = delete;
    ~NestedCall() { --depth; }

    /// Reports an error if the calls are too deep. If the handler returns, no observer is called
    /// until the outermost has returned, as if the error had been thrown.
    bool mayGoOn(id object, const Key& path) const {
        return depth < checkedFrom || check(object, path);
    }

private:
    /// So few levels fit on any stack, and most threads never have to ask about theirs.
    static constexpr unsigned shallow = 32;

    [[gnu::cold]] static bool check(id object, const Key& path);

    static inline constinit thread_local unsigned depth = 0;
    static inline constinit thread_local unsigned checkedFrom = shallow;  // 0 after an error.
};

}  // namespace miniobjc::runtime
