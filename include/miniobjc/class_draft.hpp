// Classes built from data: the name, the superclass and the fields are known only at run time.
#pragma once

#include <new>
#include <string_view>
#include <utility>

#include <miniobjc/class_builder.hpp>

namespace miniobjc {

/// A class whose layout is still open. One that is never finished leaves no trace.
template <class T>
class [[nodiscard]] ClassDraft {
public:
    explicit ClassDraft(objc_class* cls) noexcept : cls_(cls) {}
    ClassDraft(ClassDraft&& other) noexcept : cls_(std::exchange(other.cls_, nullptr)) {}
    ClassDraft& operator=(ClassDraft&&) = delete;
    ~ClassDraft() {
        if (cls_ != nullptr) {
            ClassHandle(cls_).dispose();
        }
    }

    /// Room for a `Value` in each instance, starting as a copy of `initial`, with a property and
    /// accessors like those of ClassBuilder::property.
    template <class Value>
    ClassDraft& field(std::string_view name, std::type_identity_t<Value> initial = Value()) {
        if (cls_ == nullptr) {
            return *this;
        }
        const std::size_t offset = detail::nextFieldOffset(cls_, alignof(Value));
        const detail::FieldInfo info{
            [](void* field, const void* from) {
                ::new (field) Value(*static_cast<const Value*>(from));
            },
            [](void* field) { static_cast<Value*>(field)->~Value(); },
            new Value(std::move(initial)),
            [](const void* value) { delete static_cast<const Value*>(value); }};
        detail::UnlessDone dropInitial([&] { info.deleteInitial(info.initial); });
        const detail::PropertyInfo property =
            detail::describeProperty<Value, true>(name, offset, detail::FieldPlace<Value>{offset});
        dropInitial.isDone = true;
        detail::defineProperty({cls_, {}}, property, &info);
        return *this;
    }

    /// Registers the class. Add its methods through the result.
    ClassBuilder<T> finish() {
        return ClassBuilder<T>({detail::finishDraft(std::exchange(cls_, nullptr)), {}});
    }

private:
    objc_class* cls_;
};

/// Begins a subclass of `superclass`, whose instances must be Ts. Unlike a class from defineClass,
/// it can be disposed of again.
template <class T = Object>
ClassDraft<T> draftClass(std::string_view name, ClassHandle superclass = classOf<T>()) {
    return ClassDraft<T>(detail::beginDraft(name, superclass.get(), detail::typeName<T>));
}

}  // namespace miniobjc
