// An override must have the exact signature of the method that it stands in for. As in Apple's
// Foundation, 18 common setter types each have one function, shared by every class and key; for
// the others, see any_setter.cpp.
#include "observing/notifying_setters.hpp"

#include <charconv>

#include <Foundation/NSGeometry.h>
#include <Foundation/NSRange.h>

#include "calls/method_signature.hpp"
#include "core/base/encoding.hpp"
#include "observing/observed_setter.hpp"

namespace miniobjc::runtime {
namespace {

template <class T>
void setAndNotify(id self, SEL selector, T value) {
    const SetterRef setter = findObservedSetter(self, selector);  // Its key, and who observes it.
    if (!setter) {
        return;
    }
    PendingChange change(self, setter->plan);  // If a step throws, the later ones do not run.

    change.willChange();
    callImp(setter->originalImp(self), self, selector, value);
    change.didChange();
}

/// The same steps for a C++ signature with no result, whose arguments the compiler knows how to
/// pass on.
void callAndNotify(id self, SEL selector, void* result, void* const* arguments) {
    const SetterRef setter = findObservedSetter(self, selector);
    if (!setter) {
        return;
    }
    const Override& entry = setter->found.entry;
    const std::optional<Edit> edit =
        entry.mutator != nullptr
            ? entry.mutator->editOf(entry.operandCode, arguments[entry.mutator->operand])
            : Edit{};
    PendingChange change(self, setter->plan);

    if (edit) {
        change.setEdit(*edit);
        change.willChange();
    }
    MethodShape::of(*entry.signature)
        .call(setter->originalImp(self), self, selector, result, arguments);
    change.didChange();
}

}  // namespace
}  // namespace miniobjc::runtime

// In an encoding, 'l' is always 32 bits.
#define SHARED_SETTERS(SETTER)                                                   \
    SETTER(_NSSetObjectValueAndNotify, id, "@")                                  \
    SETTER(_NSSetBoolValueAndNotify, bool, "B")                                  \
    SETTER(_NSSetCharValueAndNotify, signed char, "c")                           \
    SETTER(_NSSetUnsignedCharValueAndNotify, unsigned char, "C")                 \
    SETTER(_NSSetShortValueAndNotify, short, "s")                                \
    SETTER(_NSSetUnsignedShortValueAndNotify, unsigned short, "S")               \
    SETTER(_NSSetIntValueAndNotify, int, "i")                                    \
    SETTER(_NSSetUnsignedIntValueAndNotify, unsigned int, "I")                   \
    SETTER(_NSSetLongValueAndNotify, std::int32_t, "l")                          \
    SETTER(_NSSetUnsignedLongValueAndNotify, std::uint32_t, "L")                 \
    SETTER(_NSSetLongLongValueAndNotify, long long, "q")                         \
    SETTER(_NSSetUnsignedLongLongValueAndNotify, unsigned long long, "Q")        \
    SETTER(_NSSetFloatValueAndNotify, float, "f")                                \
    SETTER(_NSSetDoubleValueAndNotify, double, "d")                              \
    SETTER(_NSSetPointValueAndNotify, CGPoint, "{CGPoint=dd}")                   \
    SETTER(_NSSetSizeValueAndNotify, CGSize, "{CGSize=dd}")                      \
    SETTER(_NSSetRectValueAndNotify, CGRect, "{CGRect={CGPoint=dd}{CGSize=dd}}") \
    SETTER(_NSSetRangeValueAndNotify, NSRange, "{_NSRange=QQ}")

// They are exported, so that a backtrace names them even in a stripped library. Each slow
// step that they call is `noinline`, or in a unity build `flatten` would copy all of observing.
#define DEFINE_SETTER(name, Type, encoding)                                             \
    OBJC_EXPORT __attribute__((flatten)) void name(id self, SEL selector, Type value) { \
        miniobjc::runtime::setAndNotify(self, selector, value);                         \
    }
SHARED_SETTERS(DEFINE_SETTER)
#undef DEFINE_SETTER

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
#define LIST_SETTER(name, Type, encoding) {encoding, name},
    const SharedSetter setters[] = {{"#", _NSSetObjectValueAndNotify}, SHARED_SETTERS(LIST_SETTER)};
#undef LIST_SETTER
    for (const SharedSetter& setter : setters) {
        if (argument.starts_with(setter.type) &&
            (total == 0 || total == sizeof(id) + sizeof(SEL) + setter.size)) {
            return setter.imp;
        }
    }
    return nullptr;
}

}  // namespace

std::span<const Mutator> mutators() noexcept {
    static constexpr Mutator all[] = {
        {"insertObject:in<Key>AtIndex:", 2, 1, ChangeKind::Insertion},
        {"insert<Key>:atIndexes:", 2, 1, ChangeKind::Insertion},
        {"removeObjectFrom<Key>AtIndex:", 1, 0, ChangeKind::Removal},
        {"remove<Key>AtIndexes:", 1, 0, ChangeKind::Removal},
        {"replaceObjectIn<Key>AtIndex:withObject:", 2, 0, ChangeKind::Replacement},
        {"replace<Key>AtIndexes:with<Key>:", 2, 0, ChangeKind::Replacement},
        {"add<Key>Object:", 1, 0, {}, SetMutation::Union},
        {"add<Key>:", 1, 0, {}, SetMutation::Union},
        {"remove<Key>Object:", 1, 0, {}, SetMutation::Minus},
        {"remove<Key>:", 1, 0, {}, SetMutation::Minus},
        {"intersect<Key>:", 1, 0, {}, SetMutation::Intersect},
    };
    return all;
}

bool Mutator::takes(char code) const noexcept {
    const std::string_view codes = mutation != SetMutation::None ? "@" : "@iIqQ";
    return codes.find(code) != std::string_view::npos;
}

std::optional<Edit> Mutator::editOf(char code, const void* address) const {
    if (code != '@') {
        const bool isShort = code == 'i' || code == 'I';
        return Edit{kind, IndexSet{isShort ? *static_cast<const unsigned*>(address)
                                           : *static_cast<const std::size_t*>(address)}};
    }
    id object = *static_cast<const id*>(address);
    if (mutation == SetMutation::None) {
        const IndexSet indexes = IndexSet::from(object);
        return indexes ? Edit{kind, indexes} : Edit{};
    }
    // A copy, since it may be the very set that is edited.
    const Set members = pattern.ends_with("Object:") ? (object != nil ? Set{object} : Set())
                        : Set::from(object)          ? Set(Set::from(object).elements())
                                                     : Set();
    return members ? std::optional(Edit::ofSet(mutation, members)) : std::nullopt;
}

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
