// A type that is known only at run time: from an encoding, or from what the C++ door told us.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <objc/runtime.h>
#include <miniobjc/detail/type_info.hpp>

namespace miniobjc::runtime {

/// Cheap to copy. A value of an object type is a plain, unretained `id`.
class ValueType {
public:
    /// `encoding` must live as long as the result. Refuses a malformed one.
    static ValueType ofEncoding(std::string_view encoding);
    /// The same for a caller who vouches that the value is only its bytes, C++ templates and all.
    static ValueType ofBytes(std::string_view encoding);
    static ValueType ofCxx(const detail::TypeInfo& type);
    static ValueType ofIvar(Ivar ivar);

    /// The same type, but it reads its encoding from `copy`.
    ValueType withEncodingIn(std::string_view copy) const noexcept {
        ValueType type = *this;
        type.encoding_ = copy;
        return type;
    }

    /// Without qualifiers; `code` is its first letter.
    std::string_view encoding() const noexcept { return encoding_; }
    char code() const noexcept { return encoding_.front(); }
    bool isObject() const noexcept { return code() == '@' || code() == '#'; }
    /// For an error message: `int`, `std::string`, `CGPoint`.
    std::string name() const;

    /// For C++'s `const T&` and `T&&`, T. For any other type, itself. A T that may be incomplete
    /// counts as a value only once it has been a property or has been boxed.
    ValueType referent() const;
    bool isReferenceToValue() const noexcept;

    /// Whether a value of this type is, bit for bit, a `type`.
    bool is(const detail::TypeInfo& type) const;
    /// Objects, numbers, structs and copyable C++ types; not pointers, unions or long double.
    bool isBoxable() const noexcept;

    /// A C++ enum is not a number, whatever its code, since not every number is one of its values.
    bool isNumber() const noexcept { return hasNumberCode_ && !isEnum(); }
    bool isEnum() const noexcept {
        return hasNumberCode_ && cxx_ != nullptr && cxx_->name != nullptr;
    }
    bool isCopyable() const noexcept;
    /// Unlike isCopyable, it does not depend on what happens to have been boxed. For a `const T&`
    /// or a `T&&` it speaks of T.
    bool isCopyableByDeclaration() const noexcept;
    bool isPlainBytes() const noexcept { return cxx_ == nullptr || cxx_->copiesAsBytes; }
    /// Any C++ reference, which unlike a pointer is never null.
    bool isReference() const noexcept { return cxx_ != nullptr && cxx_->isReference; }
    /// Null if only the encoding is known.
    const detail::TypeInfo* cxxType() const noexcept { return cxx_; }

    /// 0 for void, and where the encoding does not tell.
    std::size_t size() const noexcept { return size_; }
    std::size_t alignment() const noexcept { return alignment_; }
    /// Into uninitialised memory. Refuses a type that cannot be copied.
    void copyConstruct(void* to, const void* from) const;
    void moveConstruct(void* to, void* from) const;
    void destroy(void* value) const noexcept;

private:
    ValueType(std::string_view encoding, std::size_t size, std::size_t alignment,
              const detail::TypeInfo* cxx) noexcept
        : encoding_(encoding),
          size_(size),
          alignment_(alignment),
          cxx_(cxx),
          hasNumberCode_(
              isOneOf<'B', 'c', 'C', 's', 'S', 'i', 'I', 'l', 'L', 'q', 'Q', 'f', 'd'>(code())) {}

    template <char... Codes>
    static constexpr bool isOneOf(char code) noexcept {
        return ((code == Codes) || ...);
    }

    std::string_view encoding_;
    std::size_t size_;
    std::size_t alignment_;
    const detail::TypeInfo* cxx_;
    bool hasNumberCode_;
};

/// Room for one value, on the stack if it is small. Destroys the value, once it has been filled.
class ValueBuffer {
public:
    explicit ValueBuffer(const ValueType& type);
    ValueBuffer(const ValueBuffer&) = delete;
    ~ValueBuffer();

    /// `construct(void* memory)` builds the value. If it throws, the buffer stays empty.
    template <class Construct>
    void fill(Construct&& construct) {
        clear();
        construct(data_);
        isFilled_ = true;
    }
    void clear() noexcept;

    void* data() noexcept { return data_; }
    const ValueType& type() const noexcept { return type_; }

private:
    alignas(std::max_align_t) std::byte small_[48];
    ValueType type_;
    void* data_ = small_;
    bool isFilled_ = false;
};

// Types spelt as in a declaration.

/// "std::vector<int>", without the allocator and its like.
std::string spell(const detail::TypeInfo& type);
/// `encoding` is one well-formed type.
std::string spell(std::string_view encoding);

/// `Dog<Pet>` for `@"Dog<Pet>"`, and nothing for a bare `@`.
std::string_view quotedPart(std::string_view encoding) noexcept;

}  // namespace miniobjc::runtime
