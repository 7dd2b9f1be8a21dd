// The out-of-line parts of a typed call: ownership by name, super sends, and objects of the wrong
// class.
#include <miniobjc/send.hpp>

#include "core/base/errors.hpp"
#include "core/classes/objc_class.hpp"
#include "core/classes/selector.hpp"
#include "core/messaging/send_errors.hpp"

namespace miniobjc::detail {

using namespace runtime;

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
