#include "calls/boxed_call.hpp"

#include <boost/container/static_vector.hpp>

#include <array>
#include <forward_list>
#include <optional>

#include <miniobjc/invocation.hpp>
#include <miniobjc/scopes.hpp>

#include "calls/method_signature.hpp"
#include "core/classes/class_memo.hpp"
#include "core/classes/registry.hpp"
#include "core/messaging/send_errors.hpp"
#include "values/collection.hpp"
#include "values/string.hpp"

namespace miniobjc::runtime {
namespace {

constexpr std::size_t maxArguments = 16;

/// For the classes of miniobjc-clang, which this library cannot refer to.
bool inheritsFrom(Class cls, std::string_view name) noexcept {
    while (cls != Nil && cls->name() != name) {
        cls = cls->superclass;
    }
    return cls != Nil;
}

bool isBlockType(const ValueType& type) noexcept {
    return type.encoding().starts_with("@?");
}

class UnboxedArguments {
public:
    void add(id boxed, const ValueType& declared, Conversion conversion) {
        const ValueType type = declared.referent();
        if (isBlockType(type) && boxed != nil && !isBlock(boxed)) {
            refuse(ErrorKind::WrongType, "expected a block, but got an instance of {}",
                   object_getClassName(boxed));
        }
        const std::size_t index = values_.size();
        values_.emplace_back(type).fill([&](void* memory) {
            if (takesText(type, boxed)) {  // The text is kept for the length of the call.
                pointAtText(type, texts_.emplace_front(Text(boxed).bytes()), memory);
            } else {
                unbox(boxed, type, memory, conversion);
            }
            addresses_[index] = memory;
        });
        passed_[index] = declared.isReferenceToValue() ? &addresses_[index] : addresses_[index];
    }

    void* const* data() const noexcept { return passed_.data(); }

private:
    std::forward_list<std::string> texts_;
    boost::container::static_vector<ValueBuffer, maxArguments> values_;
    std::array<void*, maxArguments> addresses_;
    std::array<void*, maxArguments> passed_;
};

bool upsetsLifetime(SEL selector) {
    return selector == "retain"_sel || selector == "release"_sel || selector == "autorelease"_sel ||
           selector == "dealloc"_sel || selector == "_tryRetain"_sel ||
           selector == "retainWeakReference"_sel || nameOf(selector)[0] == '.';
}

/// A pool releases what it is given.
bool isPool(Class cls) noexcept {
    return inheritsFrom(cls, "NSAutoreleasePool");
}

bool isPerform(SEL selector) {
    return selector == "performSelector:"_sel || selector == "performSelector:withObject:"_sel ||
           selector == "performSelector:withObject:withObject:"_sel;
}

/// A collection passes its elements one object at most, and has no room for a large result.
void checkSendToElements(id collection, SEL selector) {
    for (const Ref<Object>& element : elementsOf(collection)) {
        Class cls = realClass(toId(element));
        Method method = class_getInstanceMethod(cls, selector);
        if (method == nullptr) {
            continue;
        }
        const MethodShape& shape = MethodShape::of(*method->signature);
        const auto arguments = shape.arguments();
        const ValueType& result = shape.result();
        if (arguments.size() > 1 ||
            (arguments.size() == 1 && (!arguments[0].isObject() || isBlockType(arguments[0]))) ||
            !(result.code() == 'v' || result.isObject() || result.isNumber() || result.isEnum())) {
            refuse(ErrorKind::WrongSignature, "a collection cannot send {}, which is {}",
                   methodName(cls, selector), describe(shape.signature()));
        }
    }
}

/// A method that is given a selector will probably send it, and check nothing.
void checkSelectorArgument(id receiver, SEL selector, SEL argument) {
    const bool onlyAsks = selector == "respondsToSelector:"_sel ||
                          selector == "instancesRespondToSelector:"_sel ||
                          selector == "methodSignatureForSelector:"_sel;
    if (argument == nullptr || onlyAsks) {
        return;
    }
    const std::string_view name = nameOf(argument);
    if (upsetsLifetime(argument) || consumesReceiver(argument) ||
        name.find("erformSelector") != name.npos) {
        refuse(ErrorKind::InvalidArgument,
               "'{}' could upset an object's lifetime, and cannot be passed by name", name);
    }
    if (hasVariadicName(argument)) {
        refuse(ErrorKind::InvalidArgument, "'{}' is variadic, and cannot be passed by name", name);
    }
    if (isInstance(receiver, NSArrayClass) || isInstance(receiver, NSSetClass)) {
        checkSendToElements(receiver, argument);
    }
}

void checkCallByName(id receiver, SEL selector, const MethodShape& shape, std::size_t given) {
    const auto fail = [&](ErrorKind kind, std::string_view reason) {
        refuse(kind, "{}: {}", methodName(realClass(receiver), selector), reason);
    };
    if (upsetsLifetime(selector) || isPool(realClass(receiver))) {
        fail(ErrorKind::InvalidArgument,
             "it would upset the object's lifetime, and cannot be called by name");
    }
    if (hasVariadicName(selector)) {
        refuseIfVariadic(class_getInstanceMethod(realClass(receiver), selector));
    }
    if (given != shape.arguments().size()) {
        fail(ErrorKind::WrongSignature,
             fmt::format("it takes {} argument{}, not {}", shape.arguments().size(),
                         shape.arguments().size() == 1 ? "" : "s", given));
    }
    if (const ValueType& result = shape.result(); result.code() != 'v' && !canBoxResult(result)) {
        fail(ErrorKind::WrongType,
             fmt::format("its result, {}, cannot be boxed", nameOfValue(result)));
    }
    if (!shape.isCallable()) {
        shape.requireCallable();
        fail(ErrorKind::BadEncoding, "it has the signature of a block");
    }
}

/// A method that takes only numbers and objects, and returns a number or nothing. Its values each
/// fit in a word and need no destructor, no pool and no further check, so most of a call by name
/// falls away. That saves a Lua script a tenth of all its instructions.
struct SimpleMethod {
    IMP imp = nullptr;
    const MethodShape* shape = nullptr;
};

SimpleMethod searchSimpleMethod(Class cls, SEL selector) {
    SimpleMethod found;
    const Signature* signature = nullptr;
    {
        const LockedClass locked(cls);
        Method method = findMethod(cls, selector);
        if (method == nullptr || method->imp == _objc_msgForward) {
            return {};
        }
        found.imp = method->imp;
        signature = method->signature;
    }
    found.shape = &MethodShape::of(*signature);
    const auto arguments = found.shape->arguments();
    const auto isSimple = [](const ValueType& type) {
        return type.isNumber() || (type.code() == '@' && !isBlockType(type));
    };
    const bool qualifies =
        (found.shape->result().isNumber() || found.shape->result().code() == 'v') &&
        arguments.size() <= maxArguments && std::ranges::all_of(arguments, isSimple) &&
        found.shape->isCallable() && !upsetsLifetime(selector) && !isPool(cls) &&
        !hasVariadicName(selector);
    return qualifies ? found : SimpleMethod{};
}

/// False, with nothing done, if the call needs the general way; that also explains any mistake.
bool tryCallSimply(id receiver, SEL selector, std::span<const id> boxes, Ref<Object>& result) {
    if (!detail::isInMemory(receiver) ||
        receiver->getIsa()->hasAny(ClassFlag::Uninitialized | ClassFlag::Traced)) {
        return false;
    }
    const auto [imp, shape] = remembered<searchSimpleMethod>(receiver->getIsa(), selector);
    if (imp == nullptr || boxes.size() != shape->arguments().size()) {
        return false;
    }
    std::array<std::uint64_t, maxArguments> words;
    std::array<void*, maxArguments> arguments;
    for (std::size_t index = 0; index < boxes.size(); ++index) {
        const char code = shape->arguments()[index].code();
        arguments[index] =
            code == '@' ? const_cast<id*>(&boxes[index]) : static_cast<void*>(&words[index]);
        if (code != '@' && !tryUnboxInteger(boxes[index], code, &words[index])) {
            return false;
        }
    }
    const char code = shape->result().code();
    std::uint64_t word = 0;
    shape->call(imp, receiver, selector, &word, arguments.data());
    result = code != 'v' ? boxNumber(code, &word) : nullptr;
    return true;
}

}  // namespace

bool isBlock(id object) noexcept {
    return inheritsFrom(realClass(object), "NSBlock") && !object_isClass(object);
}

Ref<Object> callBoxed(const MethodShape& shape, IMP imp, id self, SEL selector,
                      std::span<const id> arguments, Conversion conversion) {
    if (arguments.size() > maxArguments) {
        refuse(ErrorKind::InvalidArgument, "a call by name cannot have more than {} arguments",
               maxArguments);
    }
    UnboxedArguments unboxed;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        try {
            unboxed.add(arguments[index], shape.arguments()[index], conversion);
            if (shape.arguments()[index].code() == ':') {
                checkSelectorArgument(self, selector, *static_cast<SEL*>(unboxed.data()[index]));
            }
        } catch (const Refusal& refusal) {
            refuse(refusal.kind(), "{}, argument {}: {}", methodName(realClass(self), selector),
                   index + 1, refusal.what());
        }
    }
    const ValueType& declared = shape.result();
    std::optional<AutoreleasePool> pool;
    if (declared.isObject()) {
        pool.emplace();
        objc_retain(consumesReceiver(selector) ? self : nil);
    }
    ValueBuffer result(declared);
    result.fill([&](void* memory) { shape.call(imp, self, selector, memory, unboxed.data()); });
    if (declared.isObject() && returnsRetained(selector)) {
        return detail::adoptId(*static_cast<id*>(result.data()));
    }
    return canBoxResult(declared)
               ? boxResult(declared.referent(), declared.isReferenceToValue()
                                                    ? *static_cast<void**>(result.data())
                                                    : result.data())
               : nullptr;
}

}  // namespace miniobjc::runtime

namespace miniobjc::detail {

using namespace runtime;

Ref<Object> callByName(objc_object* receiver, objc_selector* selector,
                       objc_object* const* arguments, std::size_t count) {
    return reportingErrors([&]() -> Ref<Object> {
        requireNonNull(selector, "callByName: the selector");
        requireSettled(receiver, selector);
        if (Ref<Object> result; tryCallSimply(receiver, selector, {arguments, count}, result)) {
            return result;
        }
        // performSelector: takes whatever it sends for a method of objects, and would pass over
        // every check.
        if (isPerform(selector) && count != 0 && isInstance(arguments[0], NSStringClass)) {
            return callByName(receiver, internSelector(Text(arguments[0]).bytes()), arguments + 1,
                              count - 1);
        }
        const Callee callee = findCallee(receiver, selector, nullptr);
        if (callee.imp == nullptr) {
            return nullptr;
        }
        const MethodShape& shape = MethodShape::of(*callee.signature);
        checkCallByName(callee.receiver, selector, shape, count);
        return callBoxed(shape, callee.imp, callee.receiver, selector, {arguments, count},
                         Conversion::Exact);
    });
}

}  // namespace miniobjc::detail
