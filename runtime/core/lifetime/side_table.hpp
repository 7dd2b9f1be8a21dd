// What does not fit in an object's isa word is kept beside it, under the object's address.
#pragma once

#include <cstddef>
#include <cstdint>

#include <objc/objc.h>

#include "core/base/hash_map.hpp"
#include "core/base/lock.hpp"
#include "core/lifetime/weak_referrers.hpp"

namespace miniobjc::runtime {

struct SideCount {
    std::uintptr_t extra = 0;   // What overflowed extra_rc; for a raw isa, the whole count minus 1.
    bool deallocating = false;  // For a raw isa only.
};

/// One of 64 stripes. Each map is keyed by an object's disguised address.
struct SideTable {
    Lock lock{LockRank::SideTable};
    HashMap<std::uintptr_t, SideCount> refcnts;
    HashMap<std::uintptr_t, WeakReferrers> weakTable;
    /// The size of an allocation, where its present class would suggest another.
    HashMap<std::uintptr_t, std::size_t> oddSizes;
};

MINIOBJC_EXPORT SideTable& sideTableOf(const void* address) noexcept;

/// Locking: the caller holds the object's stripe.
void zeroWeakReferences(id object) noexcept;

/// Holds an object's stripe, unless this thread has it already: a weak load retains under the lock,
/// and that retain may need the table too.
class LockedSideTable {
public:
    explicit LockedSideTable(id object) noexcept
        : table_(sideTableOf(object)), isOwner_(!table_.lock.isHeldByThisThread()) {
        if (isOwner_) {
            table_.lock.lock();
        }
    }
    LockedSideTable(const LockedSideTable&) = delete;
    ~LockedSideTable() {
        if (isOwner_) {
            table_.lock.unlock();
        }
    }

    SideTable* operator->() const noexcept { return &table_; }

private:
    SideTable& table_;
    bool isOwner_;
};

}  // namespace miniobjc::runtime
