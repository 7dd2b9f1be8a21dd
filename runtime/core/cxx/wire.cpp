// The out-of-line parts of a typed call: ownership by name, super sends, and objects of the wrong
// class.
#include <objc/objc-arc.h>
#include <miniobjc/detail/accessor_pair.hpp>
#include <miniobjc/detail/thunk.hpp>
#include <miniobjc/send.hpp>
#include <miniobjc/weak.hpp>

#include "core/base/errors.hpp"
#include "core/classes/objc_class.hpp"
#include "core/classes/selector.hpp"
#include "core/lifetime/autorelease_pool.hpp"
#include "core/messaging/send_errors.hpp"

namespace miniobjc::detail {

using namespace runtime;

namespace {

/// A class that keeps its own count may not tell it truly, but then it lets weak references know.
bool isHeldOnlyBy(Ref<Object> held) {
    if (!toId(held)->getIsa()->hasAny(ClassFlag::CustomRR)) {
        return toId(held)->rootRetainCount() == 1;
    }
    const Weak<Object> watched = held;
    held = nullptr;
    return !watched.lock();
}

}  // namespace

Family familyOf(objc_selector* selector) noexcept {
    return !returnsRetained(selector)   ? Family::None
           : consumesReceiver(selector) ? Family::Init
                                        : Family::Creating;
}

void reportWrongClass(objc_object* object, TypeName& wanted, objc_object* self,
                      objc_selector* selector) {
    reportSendError(self, selector,
                    {ErrorKind::WrongClass,
                     fmt::format("{}: expected an instance of {}, but got {}",
                                 methodName(realClass(self), selector), cxxTypeOf(wanted).name,
                                 object == nil ? "nil" : "one of " + realClass(object)->name())});
}

void reportNothingWrapped(objc_object* object, TypeName& wrapped) {
    report({ErrorKind::NoResult,
            fmt::format("this {} has no {} for its property to reach: the pointer is null",
                        realClass(object)->name(), cxxTypeOf(wrapped).name)});
}

bool hasOpenPool() noexcept {
    return runtime::hasOpenPool();
}

objc_object* outliveOwnPool(objc_object* result, void* pool, objc_object* receiver,
                            objc_selector* selector) {
    Class cls = realClass(receiver);  // The pool may have the receiver's last reference too.
    Ref<Object> held = reinterpret_cast<Object*>(result);
    objc_autoreleasePoolPop(pool);
    if (isInMemory(result) && isHeldOnlyBy(std::move(held))) {
        result = nil;
        reportSendError(
            receiver, selector,
            {ErrorKind::NoResult,
             methodName(cls, selector) +
                 ": nothing owns its result, so a plain pointer to it would dangle. Let "
                 "the selector return a Ref, or open an AutoreleasePool"});
    }
    return result;
}

objc_object* autoreleaseResult(objc_object* object, const void* frame) {
    return runtime::autoreleaseResult(object, destinationOfResult(frame));
}

objc_class* superStart(objc_class* cls, objc_object* receiver) {
    if (receiver == nil) {
        return Nil;
    }
    return reportingErrors([&] {
        requireNonNull(cls, "sendSuper: the class");
        Class actual = realClass(receiver);
        Class from = actual->isMeta() ? cls->metaclass() : cls;
        // A duplicate runs its original's methods, and has the same superclass.
        Class start = from->superclass;
        if (start == Nil || !actual->isSubclassOf(start)) {
            refuse(ErrorKind::WrongClass, "sendSuper from a method of {}: {}", cls->name(),
                   start == Nil ? "that is a root class" : "the receiver is a " + actual->name());
        }
        return start;
    });
}

}  // namespace miniobjc::detail
