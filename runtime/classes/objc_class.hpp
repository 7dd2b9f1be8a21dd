// A class is an object. Its isa points to its metaclass, which holds its class methods.
//
//     rex ---> Dog -------> Dog's metaclass --------+          --->  isa
//               |                 |                 |            |   superclass
//               v                 v                 v            v
//            NSObject ---> NSObject's metaclass <---+
//               ^                 |    (its isa is itself)
//               +-----------------+
#pragma once

#include <boost/intrusive/list.hpp>

#include <atomic>
#include <cstdint>
#include <list>
#include <string>
#include <vector>

#include <objc/runtime.h>
#include <miniobjc/detail/layout.hpp>

#include "base/hash_map.hpp"
#include "base/lock.hpp"
#include "classes/ivar.hpp"
#include "classes/method.hpp"
#include "classes/property.hpp"
#include "lifetime/objc_object.hpp"
#include "lifetime/strong_reference.hpp"

namespace miniobjc::runtime {

/// Guards every class's members and relations, the registry, and changes to caches.
MINIOBJC_EXPORT extern Lock runtimeLock;

/// Trace events are written one at a time, under Runtime, which this thread may have already.
class TraceLock {
public:
    TraceLock() noexcept
        : lock_(runtimeLock.isHeldByThisThread() ? nullptr : &runtimeLock, nullptr) {}

private:
    LockPair lock_;
};

/// Grows whenever any class's methods, ancestry or existence change. Whoever remembers the result
/// of a search keeps this beside it, to know when it is stale. It grows after the caches have been
/// told, so that a search that sees the new number cannot find an old entry.
inline constinit std::atomic<std::uint64_t> classGeneration{1};

struct ClassFlag {
    enum : std::uintptr_t {
        // Any of the first three keeps retain and release off the inline path.
        Uninitialized = 1 << 0,
        CustomRR = 1 << 1,  // Overrides retain, release or one of their relatives.
        Traced = 1 << 2,
        CustomAlloc = 1 << 3,
        CustomDealloc = 1 << 4,
        HasCxxCtor = 1 << 5,
        HasCxxDtor = 1 << 6,
        RawIsa = 1 << 7,
        Immortal = 1 << 8,  // Instances ignore retain and release.
        ForbidsAssociations = 1 << 9,

        Meta = 1 << 10,
        UnderConstruction = 1 << 11,
        Disposable = 1 << 12,          // Made at run time. It counts its instances.
        GoesWithSuperclass = 1 << 13,  // The runtime's own subclass, which keeps no class alive.
        OfOneObject = 1 << 14,         // Made by extendObject.
        Notifying = 1 << 15,           // Made by key-value observing.
        HasOddSizedInstances = 1 << 16,
        Builtin = 1 << 20,
        Watched = 1 << 21,  // A memory report has some of its instances in its books.

        Inherited = CustomRR | CustomAlloc | CustomDealloc | HasCxxCtor | HasCxxDtor | RawIsa |
                    Immortal | ForbidsAssociations,
    };
};
static_assert((ClassFlag::Uninitialized | ClassFlag::CustomRR | ClassFlag::Traced) ==
              detail::slowCountingFlags);

/// The progress of +initialize. Locking: Initialize.
struct InitializeState {
    ThreadId thread = nullptr;  // Who began it.
    int process = 0;
    bool hasReturned = false;
    Class waitingSubclasses = nullptr;  // A list through `nextWaiting`.
    Class nextWaiting = nullptr;
};

/// A C++ value that lives in an ivar added at run time.
struct CxxField {
    std::size_t offset;
    void (*construct)(void* field, const void* initial);
    void (*destroy)(void* field);
    std::shared_ptr<const void> initial;
};

struct Adoption {
    Protocol* protocol;
    const void* origin;
};

/// What a later layer, key-value observing, keeps for a class. It goes with the class.
struct ClassExtension {
    virtual ~ClassExtension() = default;
};

struct ClassData : boost::intrusive::list_base_hook<> {
    using Subclasses = boost::intrusive::list<ClassData>;

    ~ClassData() { delete extension.load(); }

    // These never change once the class is registered, and are read without a lock.
    Class cls = nullptr;
    Class nonMetaClass = nullptr;  // For a metaclass, the class that it describes; else `cls`.
    std::string name;
    std::size_t instanceSize = 0;  // Where the last ivar ends, not rounded up.
    std::size_t instanceAlignment = alignof(id);
    CxxType* cxxType = nullptr;  // If the class was defined for a C++ type.
    std::vector<CxxField> cxxFields;
    std::vector<OwnedWord> ownedWords;
    const std::uint8_t* strongLayout = nullptr;  // The same, as the compiler wrote it.
    const std::uint8_t* weakLayout = nullptr;
    /// The same for two classes exactly when their instances have the same C++ members.
    const void* cxxMembers = nullptr;
    const void* origin = nullptr;             // An address in the library that made it at run time.
    ListReferences listReferences = nullptr;  // If instances hold objects that no ivar shows.
    std::size_t countSlot = 0;                // See instance_count.hpp.

    // Locking: Runtime.
    std::list<objc_method> methods;      // Newest first.
    HashIndex<SEL, Method> methodIndex;  // Of each name, the method that no other shadows.
    std::list<objc_ivar> ivars;
    std::list<objc_property> properties;  // Newest first.
    std::vector<Protocol*> protocols;
    std::vector<Adoption> adoptionsByModules;
    std::vector<IMP> closures;  // IMPs with captured state, which goes when the class does.
    Subclasses subclasses;
    std::size_t duplicates = 0;  // Other classes that use this metaclass.
    HashEntry<std::string_view, Class> nameEntry;
    HashEntry<Class, NoValue> addressEntry;
    std::size_t cacheOccupied = 0;
    bool cacheHasMisses = false;

    // Written under Runtime, read without it.
    std::atomic<detail::Cache*> cache{nullptr};
    std::atomic<Method> cxxConstruct{nullptr};
    std::atomic<Method> cxxDestruct{nullptr};
    std::atomic<int> version{0};
    std::atomic<ClassExtension*> extension{nullptr};

    InitializeState initialize;
};

}  // namespace miniobjc::runtime

/// Apple's five words, so that a class that clang emitted becomes a real class where it lies.
struct objc_class : objc_object {
    std::atomic<Class> superclass;
    std::atomic<miniobjc::detail::Cache*> cache;
    std::atomic<std::uintptr_t> flags;  // ClassFlag
    miniobjc::runtime::ClassData* data;

    bool hasAny(std::uintptr_t wanted) const noexcept { return (flags.load() & wanted) != 0; }
    bool isMeta() const noexcept { return hasAny(miniobjc::runtime::ClassFlag::Meta); }
    Class metaclass() noexcept { return isMeta() ? this : isa.load().cls(); }
    const std::string& name() const noexcept { return data->name; }

    /// '+' for a metaclass and '-' for a class, as in -[Dog speak].
    char sign() const noexcept { return isMeta() ? '+' : '-'; }

    /// A class counts as its own subclass.
    bool isSubclassOf(Class ancestor) noexcept {
        Class cls = this;
        while (cls != nullptr && cls != ancestor) {
            cls = cls->superclass;
        }
        return cls != nullptr;
    }
};

static_assert(sizeof(objc_class) == sizeof(miniobjc::detail::ClassHead) + sizeof(void*));

namespace miniobjc::runtime {

/// Visits `root` and all classes below it, parents first. The root metaclass is below the root
/// class. Locking: the caller holds Runtime.
template <class Visit>
void forEachInSubtree(Class root, Visit&& visit) {
    runtimeLock.assertHeld();
    visit(root);
    for (const ClassData& subclass : root->data->subclasses) {
        forEachInSubtree(subclass.cls, visit);
    }
}

inline void setFlagsInSubtree(Class root, std::uintptr_t flags) {
    forEachInSubtree(root, [&](Class cls) { cls->flags |= flags; });
}

}  // namespace miniobjc::runtime
