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
    static ValueType ofCxx(const detail::TypeInfo& type);
    static ValueType ofIvar(Ivar ivar);

    /// Without qualifiers; `code` is its first letter.
    std::string_view encoding() const noexcept;
    char code() const noexcept;
    bool isObject() const noexcept { return code() == '@' || code() == '#'; }
    /// For an error message: `int`, `std::string`, `CGPoint`.
    std::string name() const;

    /// For C++'s `const T&` and `T&&`, T. For any other type, itself.
    ValueType referent() const;
    bool isReferenceToValue() const noexcept;

    /// Whether a value of this type is, bit for bit, a `type`.
    bool is(const detail::TypeInfo& type) const;
    /// Objects, numbers, structs and copyable C++ types; not pointers, unions or long double.
    bool isBoxable() const noexcept;

    std::size_t size() const noexcept;
    std::size_t alignment() const noexcept;
    /// Into uninitialised memory. Refuses a type that cannot be copied.
    void copyConstruct(void* to, const void* from) const;
    void moveConstruct(void* to, void* from) const;
    void destroy(void* value) const noexcept;
};

/// Room for one value, on the stack if it is small. Destroys the value, once it has been filled.
class ValueBuffer {
public:
    explicit ValueBuffer(const ValueType& type);
    ValueBuffer(const ValueBuffer&) = delete;
    ~ValueBuffer();

    /// `construct(void* memory)` builds the value. If it throws, the buffer stays empty.
    template <class Construct>
    void fill(Construct&& construct);

    void* data() noexcept;
};

}  // namespace miniobjc::runtime
