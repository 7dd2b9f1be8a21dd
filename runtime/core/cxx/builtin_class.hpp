// The runtime's own classes. They live in static storage, under the symbols that compiled
// Objective-C refers to, and are filled in at start-up.
#pragma once

#include <string_view>

#include <miniobjc/class_handle.hpp>
#include <miniobjc/detail/definition.hpp>

#include "core/base/errors.hpp"
#include "core/classes/objc_class.hpp"

/// Declares `NameClass` and `NameMetaclass`, for a header.
#define MINIOBJC_DECLARE_BUILTIN_CLASS(Name)                                    \
    extern MINIOBJC_EXPORT objc_class Name##Class asm("miniobjc_class_" #Name); \
    extern MINIOBJC_EXPORT objc_class Name##Metaclass asm("miniobjc_metaclass_" #Name)

/// Defines them, at global scope in one source file. Compiled code knows them by second names. A
/// program may take those for a class of its own, and the runtime still has ours.
#define MINIOBJC_BUILTIN_CLASS(Name)                                                         \
    MINIOBJC_DECLARE_BUILTIN_CLASS(Name);                                                    \
    constinit objc_class Name##Class{};                                                      \
    constinit objc_class Name##Metaclass{};                                                  \
    extern MINIOBJC_EXPORT objc_class Name##ClassForClang asm("OBJC_CLASS_$_" #Name)         \
        __attribute__((weak, alias("miniobjc_class_" #Name)));                               \
    extern MINIOBJC_EXPORT objc_class Name##MetaclassForClang asm("OBJC_METACLASS_$_" #Name) \
        __attribute__((weak, alias("miniobjc_metaclass_" #Name)))

namespace miniobjc::runtime {

/// For a class of the runtime's own that is made by defineClass.
inline void markBuiltin(ClassHandle cls) noexcept {
    cls.get()->bits.set(ClassFlag::Builtin);
}

/// Gives a built-in class its methods, each a function or a lambda without captures that takes
/// (self, _cmd, ...). The encoding comes from the function's own type. A lambda may `refuse`.
class MINIOBJC_EXPORT BuiltinClass {
public:
    /// Creates and registers the class.
    BuiltinClass(objc_class& cls, objc_class& metaclass, std::string_view name, Class superclass);
    /// Adds a category to a class that exists.
    BuiltinClass(objc_class& cls, std::string_view category) : cls_(&cls), category_(category) {}

    Class get() const noexcept { return cls_; }

    BuiltinClass& flags(std::uintptr_t flags);

    /// Makes the instances a C++ type, as defineClass does, so that make<T> and +alloc build its
    /// members: `instancesAre(detail::describeClass<T, Object>())`. It comes before any subclass.
    BuiltinClass& instancesAre(const detail::ClassInfo& info);

    template <class Function>
    BuiltinClass& method(std::string_view name, Function function) {
        return add(cls_, name, impFor(function));
    }

    template <class Function>
    BuiltinClass& classMethod(std::string_view name, Function function) {
        return add(cls_->metaclass(), name, impFor(function));
    }

    /// Adds `function` for instances and for the class object alike.
    template <class Function>
    BuiltinClass& methodOfBoth(std::string_view name, Function function) {
        return method(name, function).classMethod(name, function);
    }

private:
    template <class Function>
    static auto impFor(Function function) {
        if constexpr (std::is_class_v<Function>) {
            return reporting<Function>(+function);
        } else {
            return function;
        }
    }

    template <class Lambda, class Result, class... Arguments>
    static auto reporting(Result (* /*shape*/)(Arguments...)) {
        return +[](Arguments... arguments) -> Result {
            return reportingErrors([&] { return Lambda()(arguments...); });
        };
    }

    template <class Result, class Self, class... Arguments>
    BuiltinClass& add(Class cls, std::string_view name,
                      Result (*function)(Self, SEL, Arguments...)) {
        return add(cls, name, reinterpret_cast<IMP>(function),
                   detail::signatureInfo<Result, Arguments...>);
    }

    /// An encoding shows only the fixed arguments.
    template <class Self>
    BuiltinClass& add(Class cls, std::string_view name, id (*function)(Self, SEL, id, ...)) {
        return add(cls, name, reinterpret_cast<IMP>(function), detail::signatureInfo<id, id>);
    }

    BuiltinClass& add(Class cls, std::string_view name, IMP imp,
                      const detail::SignatureInfo& signature);

    Class cls_;
    std::string_view category_;
};

}  // namespace miniobjc::runtime
