// An override must have the exact signature of the method that it stands in for. As in Apple's
// Foundation, 18 common setter types each have one function, shared by every class and key; any
// other signature gets one made at run time.
#include "observing/notifying_setters.hpp"

#include <Foundation/NSGeometry.h>
#include <Foundation/NSRange.h>

#include "core/messaging/lookup.hpp"
#include "observing/notify_around.hpp"

namespace miniobjc::runtime {
namespace {

template <class T>
void setAndNotify(id self, SEL selector, T value) {
    void* const argument = static_cast<void*>(&value);
    notifyAround(self, selector, &argument,
                 [](IMP original, id self, SEL selector, void* const* arguments, const Override&) {
                     callImp(original, self, selector, *static_cast<T*>(*arguments));
                 });
}

/// A method that notifies returns nothing.
void callAndNotify(id self, SEL selector, void* /*result*/, void* const* arguments) {
    notifyAround(
        self, selector, arguments,
        [](IMP original, id self, SEL selector, void* const* arguments, const Override& entry) {
            entry.shape->call(original, self, selector, nullptr, arguments);
        });
}

}  // namespace
}  // namespace miniobjc::runtime

// Exported, so that a debugger or a backtrace shows these names even in a stripped library.
#define NOTIFYING_SETTER(Name, Type)                                                   \
    OBJC_EXPORT void _NSSet##Name##ValueAndNotify(id self, SEL selector, Type value) { \
        miniobjc::runtime::setAndNotify<Type>(self, selector, value);                  \
    }

NOTIFYING_SETTER(Object, id)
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
