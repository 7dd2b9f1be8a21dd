// The start of an object: zeroed memory, an isa, and then the constructors of its ivars, from the
// root class down. `init` comes later, and is an ordinary message.
#include <cstring>

#include <objc/objc-arc.h>
#include <objc/objc-internal.h>
#include <miniobjc/detail/construction.hpp>

#include "base/cleanup.hpp"
#include "base/errors.hpp"
#include "base/trace.hpp"
#include "classes/registry.hpp"
#include "classes/selector.hpp"
#include "dispatch/initialize.hpp"
#include "dispatch/lookup.hpp"
#include "lifetime/instance_memory.hpp"
#include "lifetime/memory_source.hpp"
#include "lifetime/root_class.hpp"
#include "lifetime/teardown.hpp"

namespace miniobjc::runtime {
namespace {

constinit std::atomic<id (*)(Class)> badAllocHandler{nullptr};

void setAsideIsa(detail::PendingIsa& pending, id object) noexcept {
    pending = {object, object->isa.load().bits(), detail::miniobjc_pendingIsa};
    detail::miniobjc_pendingIsa = &pending;
}

/// In case a constructor threw before Object's had run.
void claimIfUnclaimed(const detail::PendingIsa& pending) noexcept {
    if (detail::miniobjc_pendingIsa == &pending) {
        detail::claimIsa(pending.object);
    }
}

/// The nearest class that was defined for a C++ type.
Class cxxClassOf(Class cls) noexcept {
    while (cls != Nil && cls->data->cxxType == nullptr) {
        cls = cls->superclass;
    }
    return cls;
}

void requireDefaultConstructor(Class cls) {
    Class cxxClass = cls->hasAny(ClassFlag::HasCxxCtor) ? cxxClassOf(cls) : Nil;
    if (cxxClass != Nil && cxxClass->data->cxxConstruct == nullptr) {
        refuse(
            ErrorKind::CannotConstruct,
            "cannot allocate a {}: the C++ type {} has no default constructor. Use make<{}>(...)",
            cls->name(), cxxClass->data->cxxType->name, cxxClass->data->cxxType->name);
    }
}

bool callConstructor(id object, Class cls) {
    Method constructor = cls->data->cxxConstruct;
    return constructor == nullptr ||
           callImp<id>(constructor->imp, object, constructor->name()) != nil;
}

bool constructOwnIvars(id object, Class cls) {
    const std::vector<CxxField>& fields = cls->data->cxxFields;
    char* bytes = reinterpret_cast<char*>(object);
    std::size_t built = 0;
    bool succeeded = false;
    withCleanup(
        [&] {
            for (; built < fields.size(); ++built) {
                fields[built].construct(bytes + fields[built].offset, fields[built].initial.get());
            }
            succeeded = callConstructor(object, cls);
        },
        [&] {
            while (!succeeded && built-- > 0) {
                fields[built].destroy(bytes + fields[built].offset);
            }
        });
    return succeeded;
}

enum class CxxMembers { ToBuild, Built };

/// If it fails or throws, whatever it had built is destroyed again.
bool object_cxxConstruct(id object, Class cls, CxxMembers members) {
    if (cls == Nil || !cls->hasAny(ClassFlag::HasCxxCtor)) {
        return true;
    }
    bool succeeded = true;
    if (cls->data->cxxType != nullptr) {  // A C++ constructor covers its bases.
        if (members == CxxMembers::ToBuild) {
            detail::PendingIsa pending;
            setAsideIsa(pending, object);
            withCleanup([&] { succeeded = callConstructor(object, cls); },
                        [&] { claimIfUnclaimed(pending); });
        }
        return succeeded;
    }
    if (!object_cxxConstruct(object, cls->superclass, members)) {
        return false;
    }
    succeeded = false;
    withCleanup([&] { succeeded = constructOwnIvars(object, cls); },
                [&] { object_cxxDestruct(object, succeeded ? Nil : cls->superclass.load()); });
    return succeeded;
}

/// A failed constructor may have handed out `this`, so the object cannot simply be freed. It lives
/// on as a bare NSObject, with no ivars to destroy, until the last of those references goes.
void abandonInstance(id object) {
    object->changeIsa(&NSObjectClass);
    object->rootRelease();
}

id constructOrAbandon(id object, CxxMembers members) {
    const bool succeeded =
        withRollback([&] { return object_cxxConstruct(object, object->getIsa(), members); },
                     [&] { abandonInstance(object); });
    if (!succeeded) {
        abandonInstance(object);
    }
    return succeeded ? object : nil;
}

id createInstance(Class cls, std::size_t extraBytes) {
    requireDefaultConstructor(cls);
    id object = nil;
    try {
        object = allocateInstance(cls, extraBytes);
    } catch (const std::bad_alloc&) {
        return nil;
    }
    return constructOrAbandon(object, CxxMembers::ToBuild);
}

std::string failureToAllocate(Class cls) {
    return fmt::format("attempt to allocate object of class '{}' failed", cls->name());
}

id failedAllocation(Class cls) {
    const auto handler = badAllocHandler.load();
    if (handler != nullptr) {
        return handler(cls);
    }
    const std::string text = failureToAllocate(cls);
    if (!hasErrorHandler()) {
        fatalLine(text);
    }
    report({ErrorKind::OutOfMemory, text});
    return nil;
}

/// A host with an error handler may be unable to catch std::bad_alloc.
[[gnu::always_inline]] inline id allocateOrRefuse(Class cls, std::size_t extraBytes = 0) {
    try {
        return allocateInstance(cls, extraBytes);
    } catch (const std::bad_alloc&) {
        if (hasErrorHandler()) {
            throw Refusal(ErrorKind::OutOfMemory, failureToAllocate(cls));
        }
        throw;
    }
}

bool mayHaveCustomAlloc(Class cls) noexcept {
    return cls->getIsa()->hasAny(ClassFlag::CustomAlloc | ClassFlag::Uninitialized);
}

[[gnu::noinline]] void requireMakeableAs(const CxxType& type, Class wanted) {
    Class cxxClass = cxxClassOf(wanted);
    if (cxxClass == Nil ? type.cls != &NSObjectClass : cxxClass->data->cxxType != &type) {
        refuse(ErrorKind::WrongClass, "an instance of {} is {}, and cannot be made as a {}",
               wanted->name(),
               cxxClass != Nil ? "a C++ " + cxxClass->data->cxxType->name : "no C++ type",
               type.name);
    }
}

/// Bytes alone would share the strong ivars' references, and leave the weak ones unregistered.
void fixUpCopiedIvars(id copy, id original, Class cls) {
    for (; cls != Nil; cls = cls->superclass) {
        for (const OwnedWord& word : cls->data->ownedWords) {
            const std::size_t index = word.offset / sizeof(id);
            if (word.ownership == Ownership::Strong) {
                objc_retain(reinterpret_cast<id*>(copy)[index]);
            } else {
                objc_copyWeak(reinterpret_cast<id*>(copy) + index,
                              reinterpret_cast<id*>(original) + index);
            }
        }
    }
}

}  // namespace
}  // namespace miniobjc::runtime

namespace miniobjc::detail {

using namespace runtime;

__thread PendingIsa* miniobjc_pendingIsa = nullptr;

void reportStrayObject() {
    constexpr const char* text =
        "an Object must be created by make<T>(). It cannot be a local variable, a temporary or "
        "a member held by value: hold a Ref<T>";
    report({ErrorKind::CannotConstruct, text});
    fatalLine(text);
}

objc_object* beginConstruction(TypeName& type, objc_class* cls, PendingIsa& pending) {
    return reportingErrors([&] {
        if (cls == Nil) [[likely]] {
            cls = definedClass(cxxTypeOf(type));
        } else {
            requireMakeableAs(cxxTypeOf(type), cls);
        }
        initializeIfNeeded(cls);
        id object = allocateOrRefuse(cls);
        setAsideIsa(pending, object);
        return object;
    });
}

objc_object* finishConstructingSubclass(const PendingIsa& pending) {
    // The class that was allocated: the constructor may have moved the object to a subclass.
    Class cls = std::bit_cast<isa_t>(pending.isa).cls();
    if (cls->data->cxxType != nullptr ||
        constructOrAbandon(pending.object, CxxMembers::Built) != nil) {
        return pending.object;
    }
    return failedAllocation(cls);
}

void abandonConstruction(const PendingIsa& pending) noexcept {
    claimIfUnclaimed(pending);
    abandonInstance(pending.object);
}

}  // namespace miniobjc::detail

using namespace miniobjc;
using namespace miniobjc::runtime;

id class_createInstance(Class cls, size_t extraBytes) {
    return cls != Nil ? reportingErrors([&] { return createInstance(cls, extraBytes); }) : nil;
}

id objc_constructInstance(Class cls, void* bytes) {
    if (cls == Nil || bytes == nullptr) {
        return nil;
    }
    return reportingErrors([&]() -> id {
        requireDefaultConstructor(cls);
        if (reinterpret_cast<std::uintptr_t>(bytes) % cls->data->instanceAlignment != 0) {
            refuse(ErrorKind::InvalidArgument,
                   "objc_constructInstance: a {} needs memory that is aligned to {} bytes",
                   cls->name(), cls->data->instanceAlignment);
        }
        id object = static_cast<id>(bytes);
        if (!object->isa.load().isDestructed()) {  // Else it is built again where it was.
            noteForeignMemory(object);
        }
        object->isa = initialIsa(cls);
        enrolInstance(cls);
        trace({.kind = Trace::Allocated,
               .object = object,
               .address = bytes,
               .number = initialIsa(cls).bits()});
        bool succeeded = false;
        withCleanup([&] { succeeded = object_cxxConstruct(object, cls, CxxMembers::ToBuild); },
                    [&] {
                        if (!succeeded) {
                            object->changeIsa(&NSObjectClass);
                            objc_destructInstance(object);
                        }
                    });
        return succeeded ? object : nil;
    });
}

id object_copy(id object, size_t extraBytes) {
    if (!detail::isInMemory(object)) {
        return object;
    }
    return reportingErrors([&] {
        Class cls = object->getIsa();
        if (cls->data->cxxMembers != nullptr || cls->isMeta()) {
            refuse(ErrorKind::CannotConstruct, "object_copy: {} {}, and cannot be copied as bytes",
                   cls->name(), cls->isMeta() ? "is a class" : "has C++ members");
        }
        id copy = allocateOrRefuse(cls, extraBytes);
        const std::size_t size = std::min(class_getInstanceSize(cls) + extraBytes, roomOf(object));
        std::memcpy(static_cast<void*>(copy + 1), object + 1, size - sizeof(objc_object));
        fixUpCopiedIvars(copy, object, cls);
        return copy;
    });
}

void* object_getIndexedIvars(id object) {
    return detail::isInMemory(object)
               ? reinterpret_cast<char*>(object) + class_getInstanceSize(object->getIsa())
               : nullptr;
}

id _objc_rootAllocWithZone(Class cls, void* /*zone*/) {
    if (cls == Nil) {
        return nil;
    }
    return reportingErrors([&] {
        id object = createInstance(cls, 0);
        return object != nil ? object : failedAllocation(cls);
    });
}

id _objc_rootAlloc(Class cls) {
    return objc_allocWithZone(cls);
}

id objc_allocWithZone(Class cls) {
    return cls != Nil && mayHaveCustomAlloc(cls)
               ? sendMessage<id>(cls, "allocWithZone:"_sel, static_cast<void*>(nullptr))
               : _objc_rootAllocWithZone(cls, nullptr);
}

id objc_alloc(Class cls) {
    return cls != Nil && mayHaveCustomAlloc(cls) ? sendMessage<id>(cls, "alloc"_sel)
                                                 : _objc_rootAllocWithZone(cls, nullptr);
}

id objc_alloc_init(Class cls) {
    return sendMessage<id>(objc_alloc(cls), "init"_sel);
}

void _objc_setBadAllocHandler(id (*handler)(Class cls)) {
    badAllocHandler = handler;
}
