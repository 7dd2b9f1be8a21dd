// The last step of forwarding: a message becomes an NSInvocation, whose result goes back to the
// sender. A handler in Objective-C stands in for the method in every way, so that it supplies the
// count of a -copy and gives up the receiver of an -init. For a handler in C++, we do.
#include <algorithm>
#include <cstring>

#include "calls/invocation_object.hpp"
#include "core/messaging/send_errors.hpp"
#include "values/value_class.hpp"

namespace miniobjc::runtime {
namespace {

using ResultFrom = InvocationObject::ResultFrom;

std::size_t argumentCountOf(SEL selector) noexcept {
    return static_cast<std::size_t>(std::ranges::count(std::string_view(nameOf(selector)), ':'));
}

bool hasCxxHandler(Class cls) {
    Method handler = class_getInstanceMethod(cls, "forwardInvocation:"_sel);
    return handler != nullptr && handler->signature.load()->cxxInfo != nullptr;
}

bool giveResult(InvocationObject& invocation, SEL selector, bool isKept, void* result) {
    Slot& slot = invocation.result;
    const ValueType& type = slot.type();
    if (slot.value() == nullptr) {
        return false;
    }
    if (type.isObject() && slot.isKept()) {  // The invocation may be its only owner.
        id object = objc_retain(slot.object());
        const bool isSenders =
            invocation.resultFrom == ResultFrom::CxxDoor && returnsRetained(selector);
        *static_cast<id*>(result) = isSenders ? object : objc_autorelease(object);
    } else if (type.isPlainBytes()) {
        std::memcpy(result, slot.storage(), type.size());
    } else if (isKept && type.isCopyable()) {
        type.copyConstruct(result, slot.storage());
    } else {
        type.moveConstruct(result, slot.storage());
        slot.clear();
    }
    return true;
}

/// The arguments end with the sender's call. In C++ nobody expects to have to ask for them.
void detachFromCall(InvocationObject& invocation, id self, bool isForCxx) {
    const MethodShape& shape = invocation.shape;
    for (std::size_t index = 1; index < invocation.slots.size(); ++index) {
        Slot& slot = invocation.slots[index];
        if (isForCxx || shape.signature().cxxInfo != nullptr) {
            const detail::TypeInfo* cxx = slot.type().cxxType();
            if (shape.spellings()[index + 1] == "r*" &&
                (cxx == nullptr || cxx->pointee->code == 'c')) {
                slot.keepText();  // Any other char* is taken for a buffer.
            }
            slot.keep();
        }
        slot.clearIfBorrowed();
    }
    if (isForCxx && invocation.target() == self && !invocation.slots[0].isKept()) {
        invocation.receiver.emplace(reinterpret_cast<Object*>(self));
    }
}

}  // namespace

void forwardAsInvocation(id self, SEL selector, void* result, void* const* arguments) {
    Class cls = realClass(self);  // Now, since the handler may free the receiver.
    const bool isForCxx = hasCxxHandler(cls);
    const Signature* signature = forwardedSignature(self, selector);
    if (signature == nullptr) {
        fatal("{}: methodSignatureForSelector: changed its answer during the send",
              methodName(cls, selector));
    }
    const MethodShape& shape = MethodShape::of(*signature);
    const bool isInit =
        shape.result().isObject() && selector != nullptr && consumesReceiver(selector);
    const bool hasResult = reportingErrors([&] {
        const Ref<InvocationObject> invocation = make<InvocationObject>(shape);
        Slot* slot = invocation->slots.data();
        slot++->takeArgument(static_cast<void*>(&self));
        if (shape.hasSelector()) {
            slot++->takeArgument(static_cast<void*>(&selector));
        }
        for (std::size_t index = 0; index < shape.arguments().size(); ++index) {
            slot++->takeArgument(arguments[index]);
        }
        const void* frame = arguments[shape.arguments().size()];  // Null for a C++ signature.
        if (frame != nullptr && selector != nullptr &&
            argumentCountOf(selector) > shape.arguments().size()) {
            invocation->unnamedArguments =
                std::make_unique<SavedRegisters>(*static_cast<const SavedRegisters*>(frame));
        }

        Ref<Object> consumed;
        bool isKept = false;
        const auto finish = [&] {
            if (const ResultFrom& from = invocation->resultFrom;
                isInit &&
                (from == ResultFrom::CxxDoor || (from == ResultFrom::Nobody && isForCxx))) {
                consumed = detail::adoptId(self);
            }
            isKept = _objc_rootRetainCount(toId(invocation)) > 1;
            if (isKept) {
                detachFromCall(*invocation, self, isForCxx);
            }
        };
        withCleanup([&] { sendMessage(self, "forwardInvocation:"_sel, toId(invocation)); }, finish);
        return shape.result().code() != 'v' && giveResult(*invocation, selector, isKept, result);
    });
    if (!hasResult && !shape.giveEmptyResult(result)) {
        report({ErrorKind::NoResult,
                fmt::format("{}: forwardInvocation: gave no result, and {} has no empty value",
                            methodName(cls, selector), shape.result().name())});
        detail::failWithoutResult(selector);
    }
}

}  // namespace miniobjc::runtime
