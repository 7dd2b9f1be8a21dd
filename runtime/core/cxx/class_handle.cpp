#include <miniobjc/class_handle.hpp>

#include "core/classes/class_pair.hpp"
#include "core/classes/registry.hpp"
#include "core/classes/selector.hpp"
#include "core/cxx/cxx_class.hpp"
#include "core/cxx/definition_checks.hpp"
#include "core/messaging/lookup.hpp"

namespace miniobjc {

using namespace runtime;

bool ClassHandle::isSubclassOf(ClassHandle ancestor) const noexcept {
    return cls_ != Nil && cls_->isSubclassOf(ancestor.get());
}

Ref<Object> ClassHandle::make() const {
    return detail::adoptId(sendMessage<id>(cls_, "new"_sel));
}

void ClassHandle::dispose() const {
    reportingErrors([&] {
        if (cls_ == Nil || !isUsersToDispose(cls_)) {
            refuse(ErrorKind::InvalidArgument,
                   "{} cannot be disposed of: only a class from draftClass or "
                   "objc_allocateClassPair can",
                   name());
        }
        disposeClassPair(cls_);
    });
}

ClassHandle classNamed(std::string_view name) {
    const std::lock_guard guard(runtimeLock);
    return findClass(name);
}

objc_class* detail::lateClassOf(const TypeRecord& type) {
    return reportingErrors([&] { return definedClass(static_cast<const CxxType&>(type)); });
}

bool detail::isInstanceOf(objc_object* object, const TypeRecord& type) noexcept {
    return hasCxxType(realClass(object), type);
}

}  // namespace miniobjc
