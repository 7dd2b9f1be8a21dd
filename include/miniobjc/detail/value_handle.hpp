// What String, Array and the other handles of value classes have in common.
#pragma once

#include <type_traits>
#include <utility>

#include <miniobjc/ref.hpp>

/// The value classes as C++ types, for isKindOf, classOf, extendClass and defineClass. Like the
/// public classes of Apple's clusters, they hold nothing: their subclasses do.
namespace miniobjc::foundation {

struct NSString : Object {};
struct NSMutableString : NSString {};
struct NSNumber : Object {};
struct NSArray : Object {};
struct NSMutableArray : NSArray {};
struct NSDictionary : Object {};
struct NSMutableDictionary : NSDictionary {};
struct NSSet : Object {};
struct NSMutableSet : NSSet {};
struct NSIndexSet final : Object {
    NSIndexSet() = delete;  // It is no cluster: its instances have members that are not shown here.
};

}  // namespace miniobjc::foundation

namespace miniobjc::detail {

class ValueHandle {
public:
    explicit operator bool() const noexcept { return static_cast<bool>(object_); }
    operator Ref<Object>() const { return object_; }
    const Ref<Object>& ref() const noexcept { return object_; }

protected:
    ValueHandle() = default;
    explicit ValueHandle(Ref<Object> object) noexcept : object_(std::move(object)) {}

    template <class Handle>
    static Handle checked(objc_object* object) {
        return Holds<Handle>::from(isKindOf<typename Handle::Kind>(object) ? object : nullptr);
    }

private:
    template <class>
    friend struct Holds;

    Ref<Object> object_;
};

template <class T>
concept IsValueHandle = DerivesFrom<T, ValueHandle>;

template <IsValueHandle Handle>
struct Holds<Handle> {
    using Class = typename Handle::Kind;
    static constexpr bool owns = true;
    static objc_object* id(const ValueHandle& handle) noexcept { return toId(handle.object_); }
    static Handle from(objc_object* object) {
        Handle handle;
        static_cast<ValueHandle&>(handle).object_ = reinterpret_cast<Object*>(object);
        return handle;
    }
};

}  // namespace miniobjc::detail
