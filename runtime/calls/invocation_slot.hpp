// One argument of an invocation, or its result, and whatever the invocation owns for its sake.
#pragma once

#include <cstring>
#include <forward_list>
#include <memory>
#include <string>

#include <miniobjc/ref.hpp>

#include "reflection/value_type.hpp"

namespace miniobjc::runtime {

class Slot {
public:
    /// It starts as zero, unless it is a C++ value that needs constructing.
    explicit Slot(const ValueType& type) : type_(&type) {
        if (!type.isPlainBytes() || type.size() > sizeof small_ || type.alignment() > alignof(id)) {
            makeRoom();
        }
    }

    const ValueType& type() const noexcept { return *type_; }

    /// The value as it is passed. For a reference, that is a pointer.
    void* storage() noexcept { return elsewhere_ != nullptr ? elsewhere_ : small_; }
    /// Null if there is none: it was never set, it has been moved away, or it has expired.
    void* value() noexcept {
        return !isFilled_ ? nullptr : type_->isReference() ? pointer() : storage();
    }
    id object() noexcept { return static_cast<id>(pointer()); }

    /// `construct(void* memory)` builds the value. What the slot owns stays until the next `keep`.
    template <class Construct>
    void fill(const Construct& construct) {
        clear();
        if (extras_ != nullptr && extras_->value != nullptr) {
            extras_->value->fill(construct);
        } else {
            construct(small_);
        }
        isFilled_ = true;
    }
    void clear() noexcept {
        if (extras_ != nullptr) [[unlikely]] {
            clearExtras();
        }
        isFilled_ = isKept_ = isBorrowed_ = false;
    }
    /// As a send to nil leaves it: zero, a default-constructed value, or else none.
    void setEmpty();

    /// From a call that is being forwarded.
    void takeArgument(void* argument) {
        if (type_->isPlainBytes() && type_->size() == sizeof(id)) [[likely]] {
            std::memcpy(storage(), argument, sizeof(id));
        } else {
            takeOtherArgument(argument);
        }
    }
    /// What to pass to a callee that may move from it: a copy, where one can be made.
    void* lend(std::forward_list<Slot>& copies);
    /// The callee has had it.
    void clearIfMovedFrom() noexcept;

    /// Takes over what the value only points to: an object, the text of a string view, the T of a
    /// `const T&`. Any other reference or view is noted as borrowed. Returns the object that the
    /// slot had owned until now.
    Ref<Object> keep();
    /// The same for a C string.
    void keepText();
    bool isKept() const noexcept { return isKept_; }
    /// The call that the value came from is over.
    void clearIfBorrowed() noexcept;

    /// Empty where the value cannot be boxed.
    Ref<Object> boxed();
    void setBoxed(id boxed);

private:
    /// Apart, so that an ordinary slot is quick to make.
    struct Extras {
        std::unique_ptr<ValueBuffer> value;  // One that is large, or is not just bytes.
        std::unique_ptr<ValueBuffer> referent;
        std::unique_ptr<std::string> text;
    };

    Extras& extras();
    void*& pointer() noexcept { return *static_cast<void**>(storage()); }
    void makeRoom();
    void clearExtras() noexcept;
    void takeOtherArgument(void* argument);
    void ownText(std::string_view text);
    template <class Construct>
    void setValue(const Construct& construct);

    const ValueType* type_;
    alignas(id) std::byte small_[16]{};
    void* elsewhere_ = nullptr;
    Ref<Object> object_;
    std::unique_ptr<Extras> extras_;
    bool isFilled_ = true;
    bool isKept_ = false;
    bool isBorrowed_ = false;
};

}  // namespace miniobjc::runtime
