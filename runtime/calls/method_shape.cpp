#include "calls/method_shape.hpp"

#include <algorithm>
#include <atomic>

#include "calls/foreign_call.hpp"
#include "core/base/encoding.hpp"
#include "core/base/errors.hpp"
#include "core/messaging/trampoline.hpp"

namespace miniobjc::runtime {

const MethodShape& MethodShape::make(const Signature& signature) {
    std::unique_ptr<MethodShape> shape(new MethodShape(signature));
    const void* known = nullptr;
    return std::atomic_ref(signature.shape).compare_exchange_strong(known, shape.get())
               ? *shape.release()
               : *static_cast<const MethodShape*>(known);
}

MethodShape::MethodShape(const Signature& signature) : signature_(signature) {
    if (const detail::SignatureInfo* info = signature.cxxInfo) {
        for (const detail::TypeInfo* type : std::span(info->types, info->argumentCount + 1)) {
            types_.push_back(ValueType::ofCxx(*type));
        }
        return;
    }
    const std::vector<std::string_view> types = splitMethodTypes(signature.encoding);
    types_.push_back(ValueType::ofEncoding(types.empty() ? "v" : types[0]));
    for (std::size_t index = 3; index < types.size(); ++index) {
        const bool isArray =
            withoutQualifiers(types[index]).front() == '[';  // C passes its address.
        types_.push_back(ValueType::ofEncoding(isArray ? "^v" : types[index]));
    }
    const auto isOpaque = [](const ValueType& type) {
        return type.size() == 0 && type.code() != 'v';
    };
    if (types.size() >= 3 && std::none_of(types_.begin(), types_.end(), isOpaque)) {
        foreign_ = ForeignCall::describe(types_);
    }
}

MethodShape::~MethodShape() = default;

void MethodShape::refresh(const Signature& signature) {
    auto* shape = static_cast<MethodShape*>(const_cast<void*>(signature.shape));
    if (shape == nullptr) {
        return;
    }
    const detail::SignatureInfo* info = signature.cxxInfo;
    {
        const auto receivers = shape->receivers_.lock();
        for (const auto& receiver : *receivers) {
            if (info != nullptr) {
                TrampolineRecord record = trampolineRecord(receiver->imp);
                record.target = info->packer();
                rewriteTrampoline(receiver->imp, record);
            } else {
                freeTrampoline(receiver->imp);
            }
        }
    }
    if (info != nullptr) {
        shape->types_ = MethodShape(signature).types_;
    } else {
        signature.shape = nullptr;
        delete shape;
    }
}

bool MethodShape::isCallable() const noexcept {
    return signature_.cxxInfo != nullptr || foreign_ != nullptr;
}

void MethodShape::requireCallable() const {
    if (!isCallable()) {
        refuse(ErrorKind::BadEncoding,
               "the signature {} does not tell how its values are passed: it needs self and _cmd, "
               "and no union, bitfield, vector, complex number, 128-bit integer or struct without "
               "its fields",
               describe(signature_));
    }
}

void MethodShape::callForeign(IMP imp, id self, SEL selector, void* result,
                              void* const* arguments) const {
    requireCallable();
    foreign_->call(imp, self, selector, result, arguments);
}

IMP MethodShape::impFor(CallHandler handler) const {
    requireCallable();
    const auto receivers = receivers_.lock();
    for (const auto& receiver : *receivers) {
        if (receiver->handler == handler) {
            return receiver->imp;
        }
    }
    auto receiver = std::make_unique<Receiver>();
    receiver->handler = handler;
    receiver->imp = foreign_ != nullptr
                        ? foreign_->makeImp(*receiver)
                        : makeClosureTrampoline(reinterpret_cast<IMP>(signature_.cxxInfo->packer()),
                                                receiver.get());
    return receivers->emplace_back(std::move(receiver))->imp;
}

}  // namespace miniobjc::runtime
