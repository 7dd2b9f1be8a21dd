#include "lifetime/instance_memory.hpp"

#include <cstring>

#include "base/cleanup.hpp"
#include "base/trace.hpp"
#include "lifetime/instance_count.hpp"
#include "lifetime/memory_source.hpp"
#include "lifetime/side_table.hpp"

namespace miniobjc::runtime {

isa_t initialIsa(Class cls) noexcept {
    isa_t isa = isa_t::raw(cls);
    if (!cls->hasAny(ClassFlag::RawIsa)) {
        isa.nonpointer = 1;
        isa.magic = isa_t::magicValue;
        isa.has_cxx_dtor = cls->hasAny(ClassFlag::HasCxxDtor);
    }
    return isa;
}

id allocateInstance(Class cls, std::size_t extraBytes) {
    if (extraBytes > PTRDIFF_MAX / 2) {
        throw std::bad_alloc();
    }
    const std::size_t size = allocationSize(cls, extraBytes);
    void* memory = allocateMemory.load()(size, cls->data->instanceAlignment, cls);
    if (memory == nullptr) {
        throw std::bad_alloc();
    }
    // Not calloc, which skips glibc's per-thread cache and is several times slower.
    id object = static_cast<id>(std::memset(memory, 0, size));
    const isa_t isa = initialIsa(cls);
    // Pairs with whatever hands the object to another thread.
    object->isa.store(isa, std::memory_order_release);
    withRollback([&] { enrolInstance(object, cls, size); }, [&] { releaseMemory.load()(memory); });
    trace({.kind = Trace::Allocated, .object = object, .number = isa.bits()});
    return object;
}

void freeInstance(id object) noexcept {
    trace({.kind = Trace::Freed, .object = object});
    releaseMemory.load()(object);
}

void enrolInstance(id object, Class cls, std::size_t room) {
    if (room != allocationSize(cls)) [[unlikely]] {
        LockedSideTable(object)->oddSizes[disguise(object)] = room;
        cls->flags |= ClassFlag::HasOddSizedInstances;
    }
    if (cls->hasAny(ClassFlag::Disposable)) {
        countInstances(cls, +1);
    }
}

void retireInstance(id object, Class cls) noexcept {
    if (cls->hasAny(ClassFlag::HasOddSizedInstances | ClassFlag::Watched)) [[unlikely]] {
        LockedSideTable(object)->oddSizes.take(disguise(object));
        if (cls->hasAny(ClassFlag::Watched)) {
            memoryWatcher.load()->retired(object);
        }
    }
    if (cls->hasAny(ClassFlag::Disposable)) {
        countInstances(cls, -1);  // From here on, another thread may dispose of the class.
    }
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
