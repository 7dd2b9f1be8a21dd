// object_setClass replaces the whole stack of an object's classes, and so ends its notifications.
// changeClass replaces only the bottom one:
//
//     rex --> NSKVONotifying_Puppy --> Puppy     becomes     rex --> NSKVONotifying_Dog --> Dog
#include <miniobjc/observe.hpp>

#include "core/classes/class_pair.hpp"
#include "core/classes/registry.hpp"
#include "core/lifetime/change_class.hpp"
#include "core/messaging/initialize.hpp"
#include "observing/batch.hpp"
#include "observing/observed_class.hpp"
#include "observing/observed_object.hpp"

namespace miniobjc::runtime {
namespace {

void checkChange(id object, Class cls) {
    if (object == nil || cls == Nil) {
        refuse(ErrorKind::InvalidArgument, "changeClass: the {} is empty",
               object == nil ? "object" : "class");
    }
    if (cls->hasAny(ClassFlag::UnderConstruction) || object_isClass(object) ||
        realClass(object)->hasAny(ClassFlag::Immortal)) {
        refuse(ErrorKind::InvalidArgument, "changeClass: {}",
               cls->hasAny(ClassFlag::UnderConstruction)
                   ? "the class has not been registered yet"
                   : "a class or a constant cannot change its class");
    }
    checkMove(object, cls);
}

/// The class that extendObject made stays the object's own, and gets another superclass.
bool rebase(Class own, Class cls) {
    if (class_setSuperclass(own, cls) == Nil) {
        return false;  // The error handler has been told why.
    }
    const LockedClass locked(own);
    forgetRemovedKeys(own);
    return true;
}

void changeClass(id object, Class wanted) {
    Class cls = wanted != Nil ? withoutHiddenSubclasses(wanted) : Nil;
    checkChange(object, cls);
    initializeIfNeeded(cls);
    const Ref<Object> alive = retained(object);
    for (bool hasMoved = false; !hasMoved;) {
        Class present = object->getIsa();
        Class own = originalClass(present);
        const bool hasOwn = own->hasAny(ClassFlag::OfOneObject);
        if (hasOwn && !rebase(own, cls)) {
            return;
        }
        hasMoved = ObservedObject::moveBeneath(object, present, hasOwn ? own : cls);
    }
    // In the new class, a key may depend on other keys, and a link may lead elsewhere.
    if (ObservedObject* observed = ObservedObject::find(object)) {
        for (const Key& key : observed->watchedKeys()) {
            moveWatches(observed->audienceOf(key), object, false);
        }
    }
}

}  // namespace
}  // namespace miniobjc::runtime

void miniobjc::detail::changeClass(objc_object* object, ClassHandle cls) {
    runtime::reportingErrors([&] { runtime::changeClass(object, cls.get()); });
}
