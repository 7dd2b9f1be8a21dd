#include "calls/invocation_slot.hpp"

#include "calls/views.hpp"
#include "reflection/boxing.hpp"
#include "values/string.hpp"

namespace miniobjc::runtime {
namespace {

bool isRvalueReference(const ValueType& type) noexcept {
    return type.isReference() && type.cxxType()->isReferenceToValue &&
           !type.cxxType()->pointee->isConst;
}

}  // namespace

Slot::Extras& Slot::extras() {
    if (extras_ == nullptr) {
        extras_ = std::make_unique<Extras>();
    }
    return *extras_;
}

void Slot::makeRoom() {
    extras().value = std::make_unique<ValueBuffer>(*type_);
    clear();
    if (type_->isPlainBytes()) {
        setEmpty();
    }
}

void Slot::clearExtras() noexcept {
    if (extras_->value != nullptr) {
        extras_->value->clear();
        elsewhere_ = extras_->value->data();
    }
}

void Slot::setEmpty() {
    const detail::TypeInfo* cxx = type_->cxxType();
    if (type_->isPlainBytes()) {
        fill([&](void* memory) { std::memset(memory, 0, type_->size()); });
    } else if (cxx->construct != nullptr) {
        fill(cxx->construct);
    } else {
        clear();
    }
}

void Slot::takeOtherArgument(void* argument) {
    if (canKeepCopy(*type_) || type_->cxxType()->move != nullptr) {
        fill([&](void* memory) { type_->moveConstruct(memory, argument); });
    } else {  // Only compiled code can move it, so it stays where it is.
        elsewhere_ = argument;
        isFilled_ = isBorrowed_ = true;
    }
}

/// For a reference, this makes the value that it refers to.
template <class Construct>
void Slot::setValue(const Construct& construct) {
    if (!type_->isReference()) {
        return fill(construct);
    }
    auto referent = std::make_unique<ValueBuffer>(type_->referent());
    referent->fill(construct);
    fill([&](void* memory) { new (memory) void*(referent->data()); });
    extras().referent = std::move(referent);
}

void* Slot::lend(std::forward_list<Slot>& copies) {
    if ((type_->isPlainBytes() && !isRvalueReference(*type_)) || !canKeepCopy(*type_)) {
        return storage();
    }
    Slot& copy = copies.emplace_front(*type_);
    copy.setValue([&](void* memory) { type_->referent().copyConstruct(memory, value()); });
    return copy.storage();
}

void Slot::clearIfMovedFrom() noexcept {
    if ((!type_->isPlainBytes() || isRvalueReference(*type_)) && !canKeepCopy(*type_)) {
        clear();
    }
}

void Slot::ownText(std::string_view text) {
    auto copy = std::make_unique<std::string>(text);
    pointAtText(type_->referent(), *copy, value());
    extras().text = std::move(copy);
}

Ref<Object> Slot::keep() {
    if (isKept_ || value() == nullptr) {
        return nullptr;
    }
    Ref<Object> former;
    if (type_->isObject()) {
        const bool isBlock = type_->encoding().starts_with("@?");  // It may be on the stack.
        former = std::exchange(object_, isBlock ? copyOf(object()) : retained(object()));
        pointer() = toId(object_);
    } else if (type_->cxxType() != nullptr) {
        const ValueType type = type_->referent();
        const bool isText = isStringView(type);
        if ((type_->isReference() && !canKeepCopy(*type_)) || (!isText && isView(type))) {
            isBorrowed_ = true;
        } else if (type_->isReference()) {
            setValue([&](void* memory) { type.copyConstruct(memory, value()); });
        }
        if (isText) {
            ownText(*static_cast<std::string_view*>(value()));
        }
    }
    isKept_ = true;
    return former;
}

void Slot::keepText() {
    if (type_->code() == '*' && !type_->isReference() && pointer() != nullptr) {
        ownText(static_cast<const char*>(pointer()));
    }
}

void Slot::clearIfBorrowed() noexcept {
    if (isBorrowed_) {
        clear();
    }
}

Ref<Object> Slot::boxed() {
    // A char* may be a buffer, with no end to its text.
    const bool isBoxable = value() != nullptr && type_->code() != '*' && canBoxResult(*type_);
    return isBoxable ? boxResult(type_->referent(), value()) : nullptr;
}

void Slot::setBoxed(id boxed) {
    const ValueType wanted = type_->referent();
    if (takesText(wanted, boxed)) {
        auto text = std::make_unique<std::string>(Text(boxed).bytes());
        Extras& owner = extras();
        setValue([&](void* memory) { pointAtText(wanted, *text, memory); });
        owner.text = std::move(text);
    } else {
        ValueBuffer fresh(wanted);  // So that a refusal changes nothing.
        fresh.fill([&](void* memory) { unbox(boxed, wanted, memory, Conversion::Exact); });
        setValue([&](void* memory) { wanted.moveConstruct(memory, fresh.data()); });
    }
    if (type_->isObject()) {
        keep();
    }
    isKept_ = true;
}

}  // namespace miniobjc::runtime
