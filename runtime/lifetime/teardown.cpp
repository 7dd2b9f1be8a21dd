#include "lifetime/teardown.hpp"

#include <objc/objc-internal.h>

#include "base/cleanup.hpp"
#include "base/trace.hpp"
#include "dispatch/lookup.hpp"
#include "lifetime/associations.hpp"
#include "lifetime/instance_memory.hpp"
#include "lifetime/side_table.hpp"
#include "lifetime/weak.hpp"

using namespace miniobjc::runtime;
using miniobjc::detail::isInMemory;

namespace {

void destructOwnIvars(id object, Class cls) {
    const ClassData& data = *cls->data;
    Method destructor = data.cxxDestruct;
    if (destructor == nullptr && data.cxxFields.empty()) {
        return;
    }
    const TraceScope scope({.kind = Trace::CxxDestruct, .object = object, .cls = cls});
    if (destructor != nullptr) {
        callImp(destructor->imp, object, destructor->name());
    }
    for (auto field = data.cxxFields.rbegin(); field != data.cxxFields.rend(); ++field) {
        field->destroy(reinterpret_cast<char*>(object) + field->offset);
    }
}

/// The isa is read only now, so that an association that a destructor made is seen too.
void removeAnyAssociations(id object) {
    if (const isa_t isa = object->isa.load(); !isa.nonpointer || isa.has_assoc) {
        _object_remove_associations(object);
    }
}

/// What is left is memory, not an instance. Without its magic, object_setClass can tell.
void retire(id object) noexcept {
    object->clearDeallocating();
    isa_t isa = object->isa.load();
    isa.nonpointer = 1;  // A raw isa has no way to say so.
    isa.magic = 0;
    object->isa.store(isa, std::memory_order_release);  // Pairs with no one: it is ours alone.
    retireInstance(object, isa.cls());
}

}  // namespace

void miniobjc::runtime::object_cxxDestruct(id object, Class cls) {
    if (cls == Nil || !cls->hasAny(ClassFlag::HasCxxDtor)) {
        return;
    }
    // A C++ destructor covers its bases, so the chain ends at the first C++ class.
    Class next = cls->data->cxxType == nullptr ? cls->superclass.load() : Nil;
    withCleanup([&] { destructOwnIvars(object, cls); }, [&] { object_cxxDestruct(object, next); });
}

void objc_object::rootDealloc() {
    const isa_t seen = isa.load();
    const bool isPlain = seen.isPlain();
    const TraceScope scope({.kind = Trace::RootDealloc,
                            .object = this,
                            .number = seen.bits(),
                            .text = isPlain ? "fast" : "slow"});
    if (isPlain) {
        freePlainInstance(this, seen.cls());
    } else {
        object_dispose(this);
    }
}

id object_dispose(id object) {
    if (isInMemory(object)) {
        const TraceScope scope({.kind = Trace::ObjectDispose, .object = object});
        withCleanup([&] { objc_destructInstance(object); }, [&] { freeInstance(object); });
    }
    return nil;
}

void* objc_destructInstance(id object) {
    if (!isInMemory(object) || object->isa.load().isDestructed()) {
        return object;
    }
    const TraceScope scope({.kind = Trace::DestructInstance, .object = object});
    withCleanup(
        [&] { object_cxxDestruct(object, object->getIsa()); },
        [&] { withCleanup([&] { removeAnyAssociations(object); }, [&] { retire(object); }); });
    return object;
}

void objc_object::clearDeallocating() noexcept {
    const TraceScope scope({.kind = Trace::ClearDeallocating, .object = this});
    const isa_t seen = isa.load();
    if (!seen.nonpointer || seen.weakly_referenced || seen.has_sidetable_rc) {
        const LockedSideTable table(this);
        zeroWeakReferences(this);
        table->refcnts.take(disguise(this));
    }
}

void _objc_rootDealloc(id object) {
    if (isInMemory(object)) {
        object->rootDealloc();
    }
}
