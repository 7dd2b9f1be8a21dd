#include "core/lifetime/instance_memory.hpp"

#include "core/base/cleanup.hpp"
#include "core/lifetime/side_table.hpp"

namespace miniobjc::runtime {

void retireUnusualInstance(id object, Class cls) noexcept {
    LockedSideTable(object)->oddSizes.take(disguise(object));
    if (cls->hasAny(ClassFlag::Watched)) {
        hooks.didTearDown(object);
    }
}

void noteOddSize(void* memory, Class cls, std::size_t room) {
    withRollback(
        [&] { LockedSideTable(static_cast<id>(memory))->oddSizes[disguise(memory)] = room; },
        [&] { releaseMemory.load()(memory); });
    cls->bits.set(ClassFlag::HasOddSizedInstances);
}

std::size_t roomOf(id object) noexcept {
    Class cls = object->getIsa();
    if (cls->hasAny(ClassFlag::HasOddSizedInstances)) {
        const LockedSideTable table(object);
        if (const std::size_t* room = table->oddSizes.find(disguise(object))) {
            return *room;
        }
    }
    return allocationSize(cls);
}

}  // namespace miniobjc::runtime
