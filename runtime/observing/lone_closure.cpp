#include "observing/lone_closure.hpp"

#include "core/base/trace.hpp"
#include "observing/reading.hpp"

namespace miniobjc::runtime {

constinit const Change LoneClosure::wholeChange{};

LoneClosure::LoneClosure(const Key& key, const Audience& audience, const ClassStamp& stamp) {
    // The trace points are in the Batch.
    if (audience.watchers.size() != 1 || audience.hasLinks || isTracing()) {
        return;
    }
    const auto& [registration, role, isOnRoot] = audience.watchers.front();
    const Registration::Use use(*registration);
    const detail::Listener* listener = use ? registration->listener.get() : nullptr;
    if (listener == nullptr || listener->valueType == nullptr || !isOnRoot ||
        registration->path != key) {
        return;
    }
    getter_ = findUnboxedGetter(stamp.cls(), key).function;
    const ValueType* type = getter_ ? &getter_.shape->result() : nullptr;
    if (type != nullptr && type->is(*listener->valueType) && type->isPlainBytes() &&
        type->size() <= sizeof(Value) && type->alignment() <= alignof(Value)) {
        registration_ = registration.get();
        stamp_ = stamp;
        getterName_ = getter_.method->name();
        if (const IMP imp = getter_.method->imp; type->isNumber() && imp != _objc_msgForward) {
            (type->code() == 'f' || type->code() == 'd' ? realGetter_ : integerGetter_) = imp;
        }
    }
}

}  // namespace miniobjc::runtime
