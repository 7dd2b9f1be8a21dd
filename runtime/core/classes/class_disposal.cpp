// Taking a class away. objc4 frees it whatever still points to it; we first make sure that nothing
// does, and otherwise say what is still alive and leave everything as it was.
#include <boost/container/small_vector.hpp>

#include <algorithm>

#include "core/base/errors.hpp"
#include "core/base/trace.hpp"
#include "core/classes/class_pair.hpp"
#include "core/classes/fresh_memory.hpp"
#include "core/classes/registry.hpp"
#include "core/classes/selector.hpp"
#include "core/cxx/typed_imp.hpp"
#include "core/lifetime/associations.hpp"
#include "core/lifetime/tagged_pointer.hpp"
#include "core/messaging/cache.hpp"
#include "core/messaging/initialize.hpp"

namespace miniobjc::runtime {
namespace {

/// Classes and metaclasses, each before its superclass. Destructors dispose of classes, so the
/// usual few must need no memory.
using Doomed = boost::container::small_vector<Class, 8>;

[[noreturn]] void refuseDisposal(Class cls, std::string_view reason) {
    refuse(ErrorKind::ClassInUse, "class {} cannot be disposed of: {}", cls->name(), reason);
}

/// Adds `cls`, its hidden subclasses and their metaclasses.
void collect(Class cls, Doomed& doomed) {
    for (const class_rw_t& subclass : cls->data()->subclasses) {
        if (subclass.cls->hasAny(ClassFlag::GoesWithSuperclass)) {
            collect(subclass.cls, doomed);
        }
    }
    if (cls->original() == cls) {  // Else it is a duplicate.
        doomed.push_back(cls->metaclass());
    }
    doomed.push_back(cls);
}

void listDuplicates(Class cls, const AlsoGoing& going, std::vector<std::string>& obstacles) {
    Class metaclass = cls->metaclass();
    if (metaclass->data()->nonMetaClass != cls || metaclass->data()->duplicates == 0) {
        return;
    }
    for (Class other : allClasses()) {
        if (other != cls && !other->isMeta() && other->metaclass() == metaclass &&
            !going.isClassGoing(other)) {
            obstacles.push_back(fmt::format("{} has the duplicate {}, which uses its metaclass",
                                            cls->name(), other->name()));
        }
    }
}

/// An exchange can have moved one of the class's lambdas, captures and all, into another class.
void checkClosureIsUnused(Class root, IMP closure, const Doomed& doomed) {
    for (Class other : allClasses()) {
        for (const objc_method& method : other->data()->methods) {
            if (method.imp == closure && std::count(doomed.begin(), doomed.end(), other) == 0) {
                refuseDisposal(
                    root, fmt::format("{}[{} {}] still calls one of its lambdas", other->sign(),
                                      other->name(), nameOf(method.name())));
            }
        }
    }
}

Doomed planDisposal(Class cls) {
    Doomed doomed;
    std::vector<std::string> obstacles;
    listObstaclesToDisposal(cls, {}, obstacles);
    if (!obstacles.empty()) {
        refuseDisposal(cls, obstacles.front());
    }
    collect(cls, doomed);
    for (Class each : doomed) {
        for (const IMP closure : each->data()->closures) {
            if (hasLeftItsOwner(closure)) {
                checkClosureIsUnused(cls, closure, doomed);
            }
        }
    }
    return doomed;
}

void unlinkAll(const Doomed& doomed) noexcept {
    for (Class cls : doomed) {
        if (!cls->isMeta()) {
            cls->getIsa()->data()->instances -= cls->getIsa() != cls->metaclass() ? 1 : 0;
            class_rw_t& meta = *cls->metaclass()->data();
            meta.duplicates -= meta.nonMetaClass != cls ? 1 : 0;
        }
        if (CxxType* type = cls->data()->cxxType; type != nullptr && type->cls == cls) {
            type->cls = Nil;
        }
        hooks.willDisposeOfClass(cls);
        unlinkClass(cls);
    }
}

void destroyClosures(Class cls) noexcept {
    for (const IMP imp : cls->data()->closures) {
        OwnedClosure closure;  // Its destructor is a user's code, so it outlasts the lock.
        const std::lock_guard guard(runtimeLock);
        closure = retireClosure(imp);
    }
}

}  // namespace

void listObstaclesToDisposal(Class cls, const AlsoGoing& going,
                             std::vector<std::string>& obstacles) {
    for (const class_rw_t& subclass : cls->data()->subclasses) {
        if (subclass.cls->hasAny(ClassFlag::GoesWithSuperclass)) {
            listObstaclesToDisposal(subclass.cls, going, obstacles);
        } else if (!subclass.cls->isMeta() && !going.isClassGoing(subclass.cls)) {
            obstacles.push_back(fmt::format("{} has the subclass {}", cls->name(), subclass.name));
        }
    }
    if (const std::ptrdiff_t count = cls->data()->instances - going.instancesGoing(cls);
        count > 0) {
        obstacles.push_back(
            fmt::format("{} has {} live instance{}", cls->name(), count, count == 1 ? "" : "s"));
    }
    if (cls->metaclass()->data()->instances != 0 && cls->original() == cls) {
        obstacles.push_back(fmt::format("the metaclass of {} is another class's isa", cls->name()));
    }
    if (isTaggedPointerClass(cls)) {
        obstacles.push_back(cls->name() + " is registered for tagged pointers");
    }
    if (isInitializing(cls)) {
        obstacles.push_back(fmt::format("+[{} initialize] has not finished", cls->name()));
    }
    listDuplicates(cls, going, obstacles);
}

bool isUsersToDispose(Class cls) noexcept {
    const LockedClass locked(cls);
    return cls->hasAny(ClassFlag::Disposable) && !cls->hasAny(ClassFlag::GoesWithSuperclass) &&
           (locked->cxxType == nullptr || locked->cxxType->cls != cls);
}

void disposeClassPair(Class cls) {
    // A dying associated value may still message the class, so those go while it is whole. That
    // runs a user's code, after which everything has to be checked again.
    const auto plan = [&] {
        const LockedClass locked(cls);
        return planDisposal(cls);
    };
    for (Doomed doomed = plan(); std::any_of(doomed.begin(), doomed.end(), hasAssociations);
         doomed = plan()) {
        FirstException thrown;
        _object_remove_associations(*std::find_if(doomed.begin(), doomed.end(), hasAssociations),
                                    thrown);
        thrown.rethrow();
    }

    Doomed doomed;
    {
        const LockedClass locked(cls);
        doomed = planDisposal(cls);
        unlinkAll(doomed);
    }
    for (Class each : doomed) {
        each->clearDeallocating();
        if (!each->isMeta()) {
            trace({.kind = Trace::ClassDisposed, .cls = each});
        }
    }
    std::for_each(doomed.begin(), doomed.end(), destroyClosures);
    for (Class each : doomed) {
        freeCaches(each);
        delete each->data();
        freeFresh(each);
    }
}

}  // namespace miniobjc::runtime

using namespace miniobjc::runtime;

void objc_disposeClassPair(Class cls) {
    reportingErrors([&] {
        requireNonNull(cls, "objc_disposeClassPair: the class");
        if (!isUsersToDispose(cls)) {
            log("objc_disposeClassPair: class '{}' {}", cls->name(),
                cls->isMeta() ? "is a metaclass" : "was not allocated with objc_allocateClassPair");
            return;
        }
        disposeClassPair(cls);
    });
}
