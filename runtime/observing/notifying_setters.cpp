// An override must have the exact signature of the method that it stands in for. As in Apple's
// Foundation, 18 common setter types each have one function, shared by every class and key; for
// the others, see any_setter.cpp.
#include "observing/notifying_setters.hpp"

#include <charconv>

#include <Foundation/NSGeometry.h>
#include <Foundation/NSRange.h>

#include "calls/method_signature.hpp"
#include "core/base/encoding.hpp"
#include "observing/mutator.hpp"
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

/// And for a C++ signature with no result, whose arguments the compiler knows how to pass on.
void callAndNotify(id self, SEL selector, void* result, void* const* arguments) {
    const ObservedSetter setter = findObservedSetter(self, selector);
    if (!setter) {
        return;
    }
    const Override& entry = setter.entry();
    const std::optional<Edit> edit =
        entry.mutator != nullptr
            ? entry.mutator->editOf(entry.operandCode, arguments[entry.mutator->operand])
            : Edit{};
    PendingChange change(self, setter.hearers);

    if (edit) {
        change.setEdit(*edit);
        change.willChange();
    }
    MethodShape::of(*entry.signature)
        .call(setter.originalImp(self, selector), self, selector, result, arguments);
    change.didChange();
}

}  // namespace
}  // namespace miniobjc::runtime

#define NOTIFYING_SETTER(Name, Type)                                                              \
    OBJC_EXPORT __attribute__((flatten)) void _NSSet##Name##ValueAndNotify(id self, SEL selector, \
                                                                           Type value) {          \
        setAndNotify<Type>(self, selector, value);                                                \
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

struct SharedSetter {
    template <class T>
    SharedSetter(std::string_view type, void (*setter)(id, SEL, T))
        : type(type), size(std::max(sizeof(T), sizeof(int))), imp(reinterpret_cast<IMP>(setter)) {}

    std::string_view type;
    std::size_t size;  // As an encoding counts it.
    IMP imp;
};

/// Null unless one of the 18 is sure to fit. The size of the arguments, if the encoding has it,
/// shows where a type is not what it seems: clang says 'i' even for an enum of 64 bits.
IMP sharedSetter(std::string_view encoding) {
    const std::vector<std::string_view> types = splitMethodTypes(encoding);
    if (types.size() != 4 || withoutQualifiers(types[0]) != "v") {
        return nullptr;
    }
    std::size_t total = 0;
    std::from_chars(encoding.data() + types[0].size(), encoding.data() + encoding.size(), total);
    const std::string_view argument = withoutQualifiers(types[3]);
    const SharedSetter setters[] = {
        {"@", _NSSetObjectValueAndNotify},
        {"#", _NSSetObjectValueAndNotify},
        {"B", _NSSetBoolValueAndNotify},
        {"c", _NSSetCharValueAndNotify},
        {"C", _NSSetUnsignedCharValueAndNotify},
        {"s", _NSSetShortValueAndNotify},
        {"S", _NSSetUnsignedShortValueAndNotify},
        {"i", _NSSetIntValueAndNotify},
        {"I", _NSSetUnsignedIntValueAndNotify},
        {"l", _NSSetLongValueAndNotify},
        {"L", _NSSetUnsignedLongValueAndNotify},
        {"q", _NSSetLongLongValueAndNotify},
        {"Q", _NSSetUnsignedLongLongValueAndNotify},
        {"f", _NSSetFloatValueAndNotify},
        {"d", _NSSetDoubleValueAndNotify},
        {"{CGPoint=dd}", _NSSetPointValueAndNotify},
        {"{CGSize=dd}", _NSSetSizeValueAndNotify},
        {"{CGRect={CGPoint=dd}{CGSize=dd}}", _NSSetRectValueAndNotify},
        {"{_NSRange=QQ}", _NSSetRangeValueAndNotify},
    };
    for (const SharedSetter& setter : setters) {
        if (argument.starts_with(setter.type) &&
            (total == 0 || total == sizeof(id) + sizeof(SEL) + setter.size)) {
            return setter.imp;
        }
    }
    return nullptr;
}

}  // namespace

std::optional<Override> describeOverride(Method method, const Key& key, const Mutator* mutator) {
    Override entry{.key = key, .signature = &fullestSignature(method), .mutator = mutator};
    if (mutator == nullptr) {
        return entry;
    }
    const std::vector<std::string_view> types = splitMethodTypes(entry.signature->encoding);
    const auto codeOf = [&](std::size_t index) { return withoutQualifiers(types[3 + index])[0]; };
    if (types.size() != 3 + mutator->arguments || !mutator->takes(codeOf(mutator->operand))) {
        return std::nullopt;
    }
    entry.operandCode = codeOf(mutator->operand);
    // After a struct, nothing tells where the index is. The edit is then told as a whole change.
    const auto firstIsOneOf = [&](std::string_view codes) {
        return codes.find(codeOf(0)) != std::string_view::npos;
    };
    if (mutator->operand == 0 || firstIsOneOf("fdD")) {
        entry.operandRegister = 0;
    } else if (firstIsOneOf("@#:*^BcCsSiIlLqQ")) {
        entry.operandRegister = 1;
    }
    return entry;
}

IMP notifyingImp(const Override& entry) {
    const IMP shared = entry.mutator == nullptr ? sharedSetter(entry.signature->encoding) : nullptr;
    return shared != nullptr ? shared : reinterpret_cast<IMP>(miniobjc_setAnyValueAndNotify);
}

IMP quickestNotifyingImp(const Override& entry) {
    const IMP imp = notifyingImp(entry);
    const detail::SignatureInfo* info = entry.signature->cxxInfo;
    return imp == reinterpret_cast<IMP>(miniobjc_setAnyValueAndNotify) && info != nullptr &&
                   info->types[0]->code == 'v'
               ? MethodShape::of(*entry.signature).impFor(callAndNotify)
               : imp;
}

}  // namespace miniobjc::runtime
