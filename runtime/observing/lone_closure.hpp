// A shortcut within the will and did steps, for the commonest audience in C++: one typed closure,
// on the very key that changes, whose value is a few plain bytes. It has no path to follow, nothing
// to box and nothing to destroy, so it needs only its getter called and its closure called. A Batch
// finds that out afresh for each change, and takes over twice the instructions to do the same.
//
// Nothing is decided here that a Batch decides: in any other case the shortcut declines.
#pragma once

#include <cstring>

#include "coding/accessor.hpp"
#include "core/base/trace.hpp"
#include "core/classes/class_memo.hpp"
#include "core/messaging/lookup.hpp"
#include "observing/notification.hpp"

namespace miniobjc::runtime {

class LoneClosure {
public:
    /// Room for anything up to a CGRect.
    struct alignas(16) Value {
        std::byte bytes[32];
    };

    LoneClosure() = default;
    /// Empty unless `audience`, that of `key`, is such a closure.
    LoneClosure(const Key& key, const Audience& audience, const ClassStamp& stamp) {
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

    explicit operator bool() const noexcept { return registration_ != nullptr; }

    void readOld(id object, Value& before) const { read(object, Observe::Old, before); }

    /// Declines if the setter has changed its class, and so perhaps the getter, or if there may be
    /// watches to move.
    [[gnu::always_inline]] bool tryToDeliver(id object, const Audience& audience,
                                             const Value& before) const {
        if (!stamp_.holdsFor(object->getIsa()) || !audience.isCurrent()) [[unlikely]] {
            return false;
        }
        Value after;
        read(object, Observe::New, after);
        const Registration::Use use(*registration_);
        const NestedCall nested;
        if (use && nested.mayGoOn(object, registration_->path)) [[likely]] {
            detail::Listener* listener = registration_->listener.get();
            listener->notify(listener, wholeChange, &before, &after);
        }
        return true;
    }

private:
    [[gnu::always_inline]] void read(id object, Observe side, Value& value) const {
        if (!registration_->wants(side)) {
            return;
        }
        // A number of any width comes back in the low end of one register.
        if (integerGetter_ != nullptr) [[likely]] {
            const auto bits = callImp<std::uint64_t>(integerGetter_, object, getterName_);
            std::memcpy(&value, &bits, sizeof bits);
        } else if (realGetter_ != nullptr) {
            const auto bits = callImp<double>(realGetter_, object, getterName_);
            std::memcpy(&value, &bits, sizeof bits);
        } else {
            getter_.invoke(object, &value, nullptr);
        }
    }

    /// It holds nothing, so it is as good after exit as before.
    static inline constinit const Change wholeChange{};

    Registration* registration_ = nullptr;  // Its audience keeps it alive.
    DynamicMethod getter_;
    IMP integerGetter_ = nullptr;
    IMP realGetter_ = nullptr;
    SEL getterName_ = nullptr;
    ClassStamp stamp_;
};

}  // namespace miniobjc::runtime
