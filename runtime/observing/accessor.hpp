// How a class's instances are read or written under a key: by the first method, or else ivar, that
// has one of the names that Apple's rules allow.
#pragma once

#include <string>

#include <miniobjc/ref.hpp>

#include "calls/method_shape.hpp"
#include "observing/key.hpp"

namespace miniobjc::runtime {

/// A method that takes and returns values whose types we learn only at run time.
struct DynamicMethod {
    Method method = nullptr;
    const MethodShape* shape = nullptr;

    /// The class's method named by `pattern`, if it takes that many arguments.
    static DynamicMethod find(Class cls, std::string_view pattern, Key key, std::size_t arguments);

    explicit operator bool() const noexcept { return method != nullptr; }

    /// Unboxes the arguments, and boxes the result if it can.
    Ref<Object> call(id object, std::initializer_list<id> arguments = {}) const;
};

/// A method, an ivar, or neither.
struct Accessor {
    DynamicMethod function = {};
    Ivar ivar = nullptr;
    bool isArrayProxy = false;  // There is no getter, but there are countOf<Key> and its fellows.

    explicit operator bool() const noexcept { return function || ivar != nullptr || isArrayProxy; }

    ValueType type() const;

    Ref<Object> read(id object, Key key) const;
    /// Without boxing. `type` must not be an object.
    void readInto(id object, void* value) const;
    /// `value` is of `type`, and may be moved from.
    void write(id object, void* value) const;
};

/// These remember their results, for each thread, until any class changes.
Accessor findGetter(Class cls, Key key);
/// For a typed closure. Empty if the class has keys of its own.
Accessor findTypedGetter(Class cls, Key key);
/// Empty if sending valueForKeyPath: might give another answer than the getter does.
Accessor findDirectGetter(Class cls, Key key);
Accessor findSetter(Class cls, Key key);

DynamicMethod findSetterMethod(Class cls, Key key);
/// Null unless the class allows direct access.
Ivar findIvarForKey(Class cls, Key key);

/// For an error message: "Did you mean 'age'? Its keys are: age, name."
std::string describeKeys(Class cls, Key wanted);

}  // namespace miniobjc::runtime
