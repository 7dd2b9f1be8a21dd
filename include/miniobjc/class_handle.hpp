// A class, as a value. It is a receiver too: send it class methods.
#pragma once

#include <string_view>

#include <miniobjc/ref.hpp>

namespace miniobjc {

/// Does not own the class, and may be empty.
class MINIOBJC_EXPORT ClassHandle {
public:
    constexpr ClassHandle() noexcept = default;
    constexpr ClassHandle(objc_class* cls) noexcept : cls_(cls) {}

    /// The `Class` of Apple's C API.
    objc_class* get() const noexcept { return cls_; }
    explicit operator bool() const noexcept { return cls_ != nullptr; }
    bool operator==(const ClassHandle&) const = default;

    std::string_view name() const { return detail::c::className(cls_); }
    ClassHandle superclass() const { return detail::c::superclassOf(cls_); }
    /// A class counts as its own subclass.
    bool isSubclassOf(ClassHandle ancestor) const noexcept;

    /// `[cls new]`: needs a default constructor. Empty if the handle is.
    Ref<Object> make() const;

    /// Frees a class that came from draftClass or objc_allocateClassPair. It is an error while the
    /// class has instances or subclasses.
    void dispose() const;

private:
    objc_class* cls_ = nullptr;
};

namespace detail {

template <>
struct Holds<ClassHandle> {
    using Class = Object;
    static objc_object* id(ClassHandle cls) noexcept { return toId(cls.get()); }
};

/// For a type that has no class yet. Reports that, unless its definition can be finished now.
MINIOBJC_EXPORT objc_class* lateClassOf(const TypeRecord& type);

}  // namespace detail

/// Empty if there is none.
MINIOBJC_EXPORT ClassHandle classNamed(std::string_view name);

/// The class that defineClass<T> made.
template <class T>
ClassHandle classOf() {
    const detail::TypeRecord& type = detail::recordOf(detail::typeName<T>);
    objc_class* cls = type.cls.load();
    return cls != nullptr ? cls : detail::lateClassOf(type);
}

/// The object's real class, whatever `-class` may say.
template <Receiver T>
ClassHandle classOf(T&& object) {
    return detail::c::classOf(toId(object));
}

}  // namespace miniobjc
