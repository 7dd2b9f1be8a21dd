// An override must have the exact signature of the method that it stands in for. As in Apple's
// Foundation, 18 common setter types each have one function, shared by every class and key; any
// other signature gets one made at run time.
#include "observing/notifying_setters.hpp"

#include <Foundation/NSGeometry.h>
#include <Foundation/NSRange.h>

#include "calls/boxing.hpp"
#include "observing/observed_setter.hpp"

using namespace miniobjc::runtime;

// The shared setters are exported, so that a backtrace names them even in a stripped library.
OBJC_EXPORT void _NSSetObjectValueAndNotify(id self, SEL selector, id value) {
    ObservedSetter setter = findObservedSetter(self, selector);  // Its key, and who observes it.
    if (!setter) {
        return;
    }
    PendingChange change(self, setter.hearers);  // If a step throws, the later ones do not run.

    change.willChange();
    callImp(setter.originalImp(self, selector), self, selector, value);
    change.didChange();
}

namespace miniobjc::runtime {
namespace {

/// The same steps for the other 17 types.
template <class T>
[[gnu::always_inline]] inline void setAndNotify(id self, SEL selector, T value) {
    ObservedSetter setter = findObservedSetter(self, selector);
    if (!setter) {
        return;
    }
    PendingChange change(self, setter.hearers);

    change.willChange();
    callImp(setter.originalImp(self, selector), self, selector, value);
    change.didChange();
}

Edit editOf(const Override& entry, void* const* arguments) {
    if (entry.kind == ChangeKind::Setting) {
        return {};
    }
    const ValueType& type = entry.shape->arguments()[entry.indexArgument];
    const Ref<Object> boxed = box(type, arguments[entry.indexArgument]);
    return {entry.kind, type.isObject() ? IndexSet::from(boxed)
                                        : IndexSet{Number::from(boxed).as<std::size_t>()}};
}

/// And for any other signature, which includes those of a collection's mutators.
void callAndNotify(id self, SEL selector, void* result, void* const* arguments) {
    ObservedSetter setter = findObservedSetter(self, selector);
    if (!setter) {
        return;
    }
    PendingChange change(self, setter.hearers);
    reportingErrors([&] {
        change.setEdit(editOf(*setter.entry, arguments));

        change.willChange();
        setter.entry->shape->call(setter.originalImp(self, selector), self, selector, result,
                                  arguments);
        change.didChange();
    });
}

}  // namespace
}  // namespace miniobjc::runtime

#define NOTIFYING_SETTER(Name, Type)                                                   \
    OBJC_EXPORT void _NSSet##Name##ValueAndNotify(id self, SEL selector, Type value) { \
        setAndNotify<Type>(self, selector, value);                                     \
    }

NOTIFYING_SETTER(Bool, bool)
NOTIFYING_SETTER(Char, signed char)
NOTIFYING_SETTER(UnsignedChar, unsigned char)
NOTIFYING_SETTER(Short, short)
NOTIFYING_SETTER(UnsignedShort, unsigned short)
NOTIFYING_SETTER(Int, int)
NOTIFYING_SETTER(UnsignedInt, unsigned int)
NOTIFYING_SETTER(Long, std::int32_t)  // In an encoding, 'l' is always 32 bits.
NOTIFYING_SETTER(UnsignedLong, std::uint32_t)
NOTIFYING_SETTER(LongLong, long long)
NOTIFYING_SETTER(UnsignedLongLong, unsigned long long)
NOTIFYING_SETTER(Float, float)
NOTIFYING_SETTER(Double, double)
NOTIFYING_SETTER(Point, CGPoint)
NOTIFYING_SETTER(Size, CGSize)
NOTIFYING_SETTER(Rect, CGRect)
NOTIFYING_SETTER(Range, NSRange)

namespace miniobjc::runtime {
namespace {

template <class T>
IMP ifTakes(const ValueType& type, void (*setter)(id, SEL, T)) {
    return type.is(detail::typeInfo<T>) && type.size() == sizeof(T) ? reinterpret_cast<IMP>(setter)
                                                                    : nullptr;
}

IMP sharedSetter(const ValueType& type) {
    switch (type.code()) {
        case '@':
        case '#':
            return reinterpret_cast<IMP>(_NSSetObjectValueAndNotify);
        case 'l':
            return reinterpret_cast<IMP>(_NSSetLongValueAndNotify);
        case 'L':
            return reinterpret_cast<IMP>(_NSSetUnsignedLongValueAndNotify);
        default:
            break;
    }
    const auto firstFitting = [&](auto... setters) {
        IMP found = nullptr;
        static_cast<void>(((found = ifTakes(type, setters)) || ...));
        return found;
    };
    return firstFitting(
        _NSSetBoolValueAndNotify, _NSSetCharValueAndNotify, _NSSetUnsignedCharValueAndNotify,
        _NSSetShortValueAndNotify, _NSSetUnsignedShortValueAndNotify, _NSSetIntValueAndNotify,
        _NSSetUnsignedIntValueAndNotify, _NSSetLongLongValueAndNotify,
        _NSSetUnsignedLongLongValueAndNotify, _NSSetFloatValueAndNotify, _NSSetDoubleValueAndNotify,
        _NSSetPointValueAndNotify, _NSSetSizeValueAndNotify, _NSSetRectValueAndNotify,
        _NSSetRangeValueAndNotify);
}

}  // namespace

IMP notifyingImp(const Override& entry) {
    const ValueType& argument = entry.shape->arguments()[entry.indexArgument];
    if (entry.shape->result().code() != 'v') {
        return nullptr;
    }
    if (entry.kind != ChangeKind::Setting) {
        const bool isIndex =
            std::string_view("@iIqQ").find(argument.code()) != std::string_view::npos;
        return isIndex ? entry.shape->impFor(callAndNotify) : nullptr;
    }
    if (const IMP shared = sharedSetter(argument)) {
        return shared;
    }
    const bool isValue = argument.referent().isBoxable() || argument.referent().code() == '{';
    return isValue ? entry.shape->impFor(callAndNotify) : nullptr;
}

}  // namespace miniobjc::runtime
