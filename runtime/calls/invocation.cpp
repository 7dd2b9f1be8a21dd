// NSInvocation: a message as an object, to be looked at, changed, kept and sent, more than once.
#include <cstring>
#include <deque>
#include <optional>

#include <miniobjc/scopes.hpp>

#include "calls/boxing.hpp"
#include "calls/method_signature.hpp"
#include "core/messaging/send_errors.hpp"
#include "startup.hpp"
#include "values/value_class.hpp"

MINIOBJC_BUILTIN_CLASS(NSInvocation);

namespace miniobjc::runtime {
namespace {

/// One argument, or the result. It starts as zero, unless it is a C++ value that needs
/// constructing.
class Slot {
public:
    explicit Slot(const ValueType& type) : value_(type) {
        if (type.isPlainBytes()) {
            value_.fill([&](void* memory) { std::memset(memory, 0, type.size()); });
        }
    }

    const ValueType& type() const noexcept { return value_.type(); }
    ValueBuffer& buffer() noexcept { return value_; }

    /// Null if there is none: it was never set, it has been moved away, or it is a null reference.
    void* value() noexcept {
        return !value_.isFilled() ? nullptr : type().isReference() ? pointer() : value_.data();
    }

    /// Takes over whatever the value only points to, as far as we can know what that is.
    void keep() {
        if (type().isObject() && type().encoding() == "@?") {
            object_ = copyOf(static_cast<id>(pointer()));  // A block may be on the stack.
            pointer() = toId(object_);
        } else if (type().isObject()) {
            object_ = retained(static_cast<id>(pointer()));
        } else if (type().code() == '*' && !type().isReference() && pointer() != nullptr) {
            text_ = static_cast<const char*>(pointer());
            pointer() = text_.data();
        } else if (type().isReferenceToValue() && pointer() != nullptr) {
            setReferent([&](void* memory) { type().referent().copyConstruct(memory, pointer()); });
        } else if (type().isReference()) {
            isBorrowed_ = true;
        }
    }

    /// The call that the reference came from is over.
    void forgetIfBorrowed() noexcept {
        if (isBorrowed_) {
            value_.clear();
        }
    }

    Ref<Object> boxed() {
        if (value() == nullptr || !type().referent().isBoxable()) {
            return nullptr;
        }
        return box(type().referent(), value());
    }

    void setBoxed(id boxed) {
        const ValueType wanted = type().referent();
        ValueBuffer fresh(wanted);
        fresh.fill([&](void* memory) { unbox(boxed, wanted, memory, Conversion::Exact); });
        const auto move = [&](void* memory) { wanted.moveConstruct(memory, fresh.data()); };
        if (type().isReferenceToValue()) {
            setReferent(move);
        } else {
            value_.fill(move);
            keep();
        }
    }

private:
    void*& pointer() noexcept { return *static_cast<void**>(value_.data()); }

    template <class Construct>
    void setReferent(const Construct& construct) {
        auto copy = std::make_unique<ValueBuffer>(type().referent());
        copy->fill(construct);
        referent_ = std::move(copy);
        pointer() = referent_->data();
    }

    ValueBuffer value_;
    Ref<Object> object_;
    std::string text_;
    std::unique_ptr<ValueBuffer> referent_;
    bool isBorrowed_ = false;
};

struct InvocationObject : foundation::NSInvocation {
    explicit InvocationObject(Ref<SignatureObject> signature)
        : signature(std::move(signature)), result(this->signature->shape.result()) {
        slots.emplace_back(ValueType::ofEncoding("@"));
        slots.emplace_back(ValueType::ofEncoding(":"));
        for (const ValueType& type : this->signature->shape.arguments()) {
            slots.emplace_back(type);
        }
    }

    id& target() noexcept { return *static_cast<id*>(slots[0].value()); }
    SEL& selector() noexcept { return *static_cast<SEL*>(slots[1].value()); }

    void setTarget(id object) {
        target() = object;
        keepIfRetaining(slots[0]);
    }

    void keepIfRetaining(Slot& slot) const {
        if (isRetaining) {
            slot.keep();
        }
    }

    void retainArguments() {
        if (!std::exchange(isRetaining, true)) {
            for (Slot& slot : slots) {
                slot.keep();
            }
        }
    }

    Slot& argument(SEL cmd, NSUInteger index) {
        MethodCall{toId(this), cmd}.requireIndex(index, slots.size());
        return slots[index];
    }

    void invoke();

    Ref<SignatureObject> signature;
    std::deque<Slot> slots;  // self, _cmd and the other arguments.
    Slot result;
    bool isRetaining = false;
};

void InvocationObject::invoke() {
    const MethodShape& shape = signature->shape;
    requireNonNull(selector(), "the selector of the NSInvocation");
    // The callee may move from what it is given, so it gets copies where they can be made.
    std::deque<ValueBuffer> copies;
    std::vector<void*> arguments;
    for (std::size_t index = 2; index < slots.size(); ++index) {
        Slot& slot = slots[index];
        if (slot.value() == nullptr) {
            refuse(
                ErrorKind::InvalidArgument,
                "{}: argument {} of the invocation has no value. It was never set, or it could not "
                "be copied and is gone",
                methodName(realClass(target()), selector()), index - 1);
        }
        arguments.push_back(slot.buffer().data());
        if (!slot.type().isPlainBytes() && slot.type().isCopyable()) {
            copies.emplace_back(slot.type()).fill([&](void* memory) {
                slot.type().copyConstruct(memory, std::exchange(arguments.back(), memory));
            });
        }
    }
    const Callee callee = findCallee(target(), selector(), &shape.signature());
    if (callee.imp == nullptr) {
        return;
    }
    // An encoding may claim an object result where the method has none.
    const bool givesObject =
        shape.result().isObject() && MethodShape::of(*callee.signature).result().isObject();
    objc_retain(givesObject && consumesReceiver(selector()) ? callee.receiver : nil);
    result.buffer().fill([&](void* memory) {
        shape.call(callee.imp, callee.receiver, selector(), memory, arguments.data());
    });
    for (Slot& slot : slots) {
        if (!slot.type().isCopyable()) {
            slot.buffer().clear();
        }
    }
    if (shape.result().isObject()) {
        id& object = *static_cast<id*>(result.value());
        object = givesObject ? object : nil;
        result.keep();
        objc_release(returnsRetained(selector()) ? object : nil);
    }
}

void copyBytes(MethodCall call, Slot& slot, void* buffer, bool isGetting) {
    requireNonNull(buffer, "NSInvocation: the buffer");
    if (!slot.type().isPlainBytes()) {
        call.fail(ErrorKind::WrongType,
                  fmt::format("a {} cannot be copied as bytes", slot.type().name()));
    }
    void* own = slot.buffer().data();
    std::memcpy(isGetting ? buffer : own, isGetting ? own : buffer, slot.type().size());
}

/// As for a send to nil. An IMP must fill its result even when it has none to give.
void giveEmptyResult(const ValueType& type, id self, SEL selector, void* result) {
    if (type.cxxType() != nullptr && type.cxxType()->construct != nullptr) {
        type.cxxType()->construct(result);
    } else if (type.isPlainBytes() && !type.isReference()) {
        std::memset(result, 0, type.size());
    } else {
        report({ErrorKind::NoResult,
                fmt::format("{}: forwardInvocation: gave no result, and {} has no empty value",
                            methodName(realClass(self), selector), type.name())});
        detail::failWithoutResult(selector);
    }
}

bool giveResult(Slot& slot, SEL selector, void* result) {
    const ValueType& type = slot.type();
    if (slot.value() == nullptr) {
        return false;
    }
    if (type.isObject()) {
        id object = objc_retain(*static_cast<id*>(slot.value()));
        *static_cast<id*>(result) = returnsRetained(selector) ? object : objc_autorelease(object);
    } else if (type.isCopyable()) {
        type.copyConstruct(result, slot.buffer().data());
    } else {
        type.moveConstruct(result, slot.buffer().data());
    }
    return true;
}

/// A C++ caller's arguments end with its call, so an invocation that is kept takes its own.
void detachFromCall(InvocationObject& invocation) {
    const bool isKept = _objc_rootRetainCount(toId(invocation)) > 1;
    for (std::size_t index = 2; isKept && index < invocation.slots.size(); ++index) {
        if (invocation.signature->shape.signature().cxxInfo != nullptr) {
            invocation.slots[index].keep();
        }
        invocation.slots[index].forgetIfBorrowed();
    }
}

InvocationObject& objectOf(const Invocation& handle) {
    if (!handle) {
        refuse(ErrorKind::InvalidArgument, "the Invocation is nil");
    }
    return *reinterpret_cast<InvocationObject*>(toId(handle));
}

}  // namespace

void installInvocation() {
    using Self = InvocationObject*;
    BuiltinClass(NSInvocationClass, NSInvocationMetaclass, "NSInvocation", &NSObjectClass)
        .instancesAre(detail::describeClass<InvocationObject, Object>())
        .classMethod(
            "invocationWithMethodSignature:",
            [](Class self, SEL cmd, id given) {
                Ref<SignatureObject> signature = cast<SignatureObject>(given);
                MethodCall{self, cmd}.requireObject(toId(signature), "method signature argument");
                return autoreleased(make<InvocationObject>(signature));
            })
        .method("methodSignature", [](Self self, SEL) { return toId(self->signature); })
        .method("target", [](Self self, SEL) { return self->target(); })
        .method("setTarget:", [](Self self, SEL, id target) { self->setTarget(target); })
        .method("selector", [](Self self, SEL) { return self->selector(); })
        .method("setSelector:", [](Self self, SEL, SEL selector) { self->selector() = selector; })
        .method("getArgument:atIndex:",
                [](Self self, SEL cmd, void* buffer, NSInteger index) {
                    copyBytes({toId(self), cmd}, self->argument(cmd, index), buffer, true);
                })
        .method("setArgument:atIndex:",
                [](Self self, SEL cmd, void* buffer, NSInteger index) {
                    copyBytes({toId(self), cmd}, self->argument(cmd, index), buffer, false);
                    self->keepIfRetaining(self->argument(cmd, index));
                })
        .method("getReturnValue:",
                [](Self self, SEL cmd, void* buffer) {
                    copyBytes({toId(self), cmd}, self->result, buffer, true);
                })
        .method("setReturnValue:",
                [](Self self, SEL cmd, void* buffer) {
                    copyBytes({toId(self), cmd}, self->result, buffer, false);
                    if (self->result.type().isObject()) {
                        self->result.keep();
                    }
                })
        .method("retainArguments", [](Self self, SEL) { self->retainArguments(); })
        .method("argumentsRetained", [](Self self, SEL) { return self->isRetaining; })
        .method("invoke", [](Self self, SEL) { self->invoke(); })
        .method("invokeWithTarget:", [](Self self, SEL, id target) {
            self->setTarget(target);
            self->invoke();
        });
    cxxTypeOf(detail::typeName<foundation::NSInvocation>).cls = &NSInvocationClass;
}

void forwardAsInvocation(id self, SEL selector, void* result, void* const* arguments) {
    const Signature* signature = forwardedSignature(self, selector);
    if (signature == nullptr) {
        fatal("{}: methodSignatureForSelector: changed its answer during the send",
              methodName(realClass(self), selector));
    }
    const ValueType& resultType = MethodShape::of(*signature).result();
    const Ref<Object> consumed =
        detail::adoptId(resultType.isObject() && consumesReceiver(selector) ? self : nil);
    const bool hasResult = reportingErrors([&] {
        const Ref<InvocationObject> invocation =
            make<InvocationObject>(make<SignatureObject>(*signature));
        invocation->target() = self;
        invocation->selector() = selector;
        for (std::size_t index = 2; index < invocation->slots.size(); ++index) {
            Slot& slot = invocation->slots[index];
            slot.buffer().fill(
                [&](void* memory) { slot.type().moveConstruct(memory, arguments[index - 2]); });
        }
        withCleanup([&] { sendMessage(self, "forwardInvocation:"_sel, toId(invocation)); },
                    [&] { detachFromCall(*invocation); });
        return resultType.code() != 'v' && giveResult(invocation->result, selector, result);
    });
    if (!hasResult && resultType.code() != 'v') {
        giveEmptyResult(resultType, self, selector, result);
    }
}

}  // namespace miniobjc::runtime

namespace miniobjc {

using namespace runtime;

std::string_view Invocation::name() const {
    return *this ? sel_getName(objectOf(*this).selector()) : "";
}

std::size_t Invocation::argumentCount() const {
    return *this ? objectOf(*this).slots.size() - 2 : 0;
}

Ref<Object> Invocation::argument(std::size_t index) const {
    return reportingErrors([&] {
        MethodCall{toId(*this), "argument"_sel}.requireIndex(index, argumentCount());
        return objectOf(*this).slots[index + 2].boxed();
    });
}

void Invocation::setArgument(std::size_t index, const detail::Element& value) const {
    reportingErrors([&] {
        MethodCall{toId(*this), "setArgument"_sel}.requireIndex(index, argumentCount());
        objectOf(*this).slots[index + 2].setBoxed(toId(value));
    });
}

Ref<Object> Invocation::result() const {
    return reportingErrors([&] { return objectOf(*this).result.boxed(); });
}

void Invocation::setResult(const detail::Element& value) const {
    reportingErrors([&] {
        Slot& result = objectOf(*this).result;
        if (result.type().isReference()) {
            refuse(ErrorKind::WrongType,
                   "setResult: the result is a reference, which would outlive its value");
        }
        result.setBoxed(toId(value));
    });
}

void Invocation::invokeOn(const detail::Element& target) const {
    reportingErrors([&] {
        InvocationObject& invocation = objectOf(*this);
        std::optional<AutoreleasePool> pool;
        if (std::none_of(invocation.slots.begin(), invocation.slots.end(),
                         [](const Slot& slot) { return slot.type().encoding() == "^@"; })) {
            pool.emplace();  // Not where the callee may hand back an autoreleased object.
        }
        invocation.target() = toId(target);
        invocation.slots[0].keep();
        invocation.invoke();
    });
}

void Invocation::invoke() const {
    reportingErrors([&] { invokeOn(objectOf(*this).target()); });
}

}  // namespace miniobjc
