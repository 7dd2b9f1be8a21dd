#include "observing/watch.hpp"

#include <objc/objc-arc.h>

#include "core/messaging/lookup.hpp"
#include "observing/observed_object.hpp"

namespace miniobjc::runtime {

Watch::~Watch() {
    ObservedObject::remove(*this);
}

ObjectObserver::ObjectObserver(Registration& registration, id observer, id keyPath, void* context)
    : registration(registration),
      address(disguise(observer)),
      context(context),
      keyPath(detail::adoptId(sendMessage<id>(keyPath, "copy"_sel))),
      wasAlive_(objc_initWeakOrNil(&weak_, observer) != nil) {}

ObjectObserver::~ObjectObserver() {
    objc_destroyWeak(&weak_);
}

Ref<Object> ObjectObserver::lock() const {
    return detail::adoptId(objc_loadWeakRetained(&weak_));
}

}  // namespace miniobjc::runtime
