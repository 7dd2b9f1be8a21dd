#include "observing/lone_closure.hpp"

#include "core/base/trace.hpp"

namespace miniobjc::runtime {

LoneClosure::LoneClosure(id object, Key key, const Audience& audience, ClassStamp stamp)
    : stamp_(stamp) {
    const auto& [registration, role] = audience.watchers.front();
    const detail::Listener* listener = registration->listener.get();
    const bool isLoneClosure =
        audience.watchers.size() == 1 && listener != nullptr && listener->valueType != nullptr;
    const bool isOnThisKey =
        role.isLeaf && registration->path.size() == 1 && registration->isMadeOn(object);
    if (!isLoneClosure || !isOnThisKey || isTracing()) {  // The trace points are in the Batch.
        return;
    }
    getter_ = findTypedGetter(stamp.cls, key).function;
    const ValueType* type = getter_ ? &getter_.shape->result() : nullptr;
    if (type != nullptr && type->is(*listener->valueType) && type->isPlainBytes() &&
        type->size() <= sizeof(Value) && type->alignment() <= alignof(Value)) {
        registration_ = registration.get();
    }
}

}  // namespace miniobjc::runtime
