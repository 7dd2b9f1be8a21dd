// How the runtime takes a vector, a map, an optional or a variant apart, and puts one together.
//
// A type is recognised by what it can do, not by its name. So no standard header is needed here, a
// type is seen alike in every file whatever that includes, and other libraries' containers work.
#pragma once

#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

#include <miniobjc/detail/definition.hpp>
#include <miniobjc/detail/unless_done.hpp>
#include <miniobjc/weak.hpp>

namespace miniobjc::detail {

/// Is shown each part of a value, with the index of its type. The address is good only until then.
struct PartVisitor {
    void (*visit)(const void* context, std::size_t type, const void* part);
    const void* context;

    template <class Part>
    void operator()(std::size_t type, const Part& part) const {
        visit(context, type, __builtin_addressof(part));
    }
};

enum class Form {
    Object,    // A way of holding one. It begins with the `id`, and is not walked.
    Sequence,  // Any number of parts of one type.
    Tuple,     // `length` parts, of one type or of one each.
    Map,       // Keys and values by turns.
    Optional,  // One part or none.
    Variant,   // One part, of any of the types.
};

struct Composition {
    Form form;
    std::size_t typeCount;
    const TypeInfo& (*typeAt)(std::size_t index);  // A function, since a type may contain itself.
    void (*walk)(const void* value, PartVisitor visit);
    /// Copies `parts` into a new value in uninitialised memory. For a Variant, `count` is the index
    /// of its one part's type.
    void (*build)(void* at, const void* const* parts, std::size_t count);
    std::size_t length = 0;
    Storage storage = Storage::Value;
    TypeName* objectType = nullptr;
};

#pragma GCC visibility push(hidden)  // A plugin's `Settings` need not be its host's.

/// Specialised for each form, with a `composition()`.
template <class T>
struct Composed {};

template <class T>
MINIOBJC_HIDDEN inline constexpr Composition compositionOf = Composed<T>::composition();

/// All that is known of a copyable type. Only a property, a field or a box pays for it.
template <class T>
MINIOBJC_HIDDEN inline constexpr TypeInfo reflectedTypeInfo = [] {
    TypeInfo info = copiedTypeInfo<T>;
    if constexpr (std::is_class_v<T> && std::is_default_constructible_v<T>) {
        info.construct = &constructValue<std::remove_cv_t<T>>;
    }
    if constexpr (requires { &Composed<T>::composition; }) {
        info.composition = &compositionOf<T>;
    }
    return info;
}();

template <class... Parts>
MINIOBJC_HIDDEN const TypeInfo& partTypeAt(std::size_t index) {
    const TypeInfo* const types[] = {&reflectedTypeInfo<std::remove_cv_t<Parts>>...};
    return *types[index];
}

template <class T>
const T& valueAt(const void* address) noexcept {
    return *static_cast<const T*>(address);
}

template <class... Parts>
concept AreValues = ((std::is_object_v<Parts> && !std::is_volatile_v<Parts> &&
                      std::is_copy_constructible_v<Parts>)&&...);

template <class Holder, class Class, Storage How>
struct ComposedObject {
    static void build(void* at, const void* const* parts, std::size_t /*count*/) {
        using Given = std::conditional_t<How == Storage::Weak, Ref<Class>, Holder>;
        ::new (at) Holder(Holds<Given>::from(valueAt<objc_object*>(parts[0])));
    }
    static constexpr Composition composition() {
        return {Form::Object, 0, nullptr, nullptr,
                &build,       1, How,     &typeName<std::remove_const_t<Class>>};
    }
};

template <class T>
concept HoldsAnObject = !ObjectType<T> && requires {
    Holds<T>::owns;
};

template <HoldsAnObject T>
struct Composed<T> : ComposedObject<T, typename Holds<T>::Class,
                                    Holds<T>::owns ? Storage::Strong : Storage::Unretained> {};

template <class T>
struct Composed<Weak<T>> : ComposedObject<Weak<T>, T, Storage::Weak> {};

/// A container that is rebuilt would lose a comparer or a hasher that has state.
template <class T>
concept HasState = (requires { typename T::key_compare; } &&
                    !std::is_empty_v<typename T::key_compare>) ||
                   (requires { typename T::hasher; } && !(std::is_empty_v<typename T::hasher> &&
                                                          std::is_empty_v<typename T::key_equal>));

template <class T>
concept IsCollection = isContainer<T> && !HasState<T> && std::is_default_constructible_v<T> &&
                       AreValues<typename T::value_type> && !requires {
    typename T::traits_type;  // A string is text.
}
&&requires(const T& all) {
    all.begin() != all.end();
};

template <class T>
concept IsMap = IsCollection<T> && requires(T all, const typename T::key_type& key) {
    all.emplace(key, all.at(key));
    typename T::mapped_type;
};

template <class T>
concept Appends = requires(T all, const typename T::value_type& part) {
    all.push_back(part);
};

template <class T>
concept IsSequence =
    IsCollection<T> && !IsMap<T> &&
    (Appends<T> || requires(T all, const typename T::value_type& part) { all.insert(part); });

template <IsSequence T>
struct Composed<T> {
    using Part = typename T::value_type;

    static void walk(const void* value, PartVisitor visit) {
        for (auto&& part : valueAt<T>(value)) {
            visit.template operator()<Part>(0, part);  // A vector<bool> gives a proxy.
        }
    }
    static void build(void* at, const void* const* parts, std::size_t count) {
        T all;
        for (std::size_t index = 0; index < count; ++index) {
            if constexpr (Appends<T>) {
                all.push_back(valueAt<Part>(parts[index]));
            } else {
                all.insert(valueAt<Part>(parts[index]));
            }
        }
        ::new (at) T(std::move(all));
    }
    static constexpr Composition composition() {
        return {Form::Sequence, 1, &partTypeAt<Part>, &walk, &build};
    }
};

template <IsMap T>
struct Composed<T> {
    using Key = typename T::key_type;
    using Mapped = typename T::mapped_type;

    static void walk(const void* value, PartVisitor visit) {
        for (const auto& entry : valueAt<T>(value)) {
            visit(0, entry.first);
            visit(1, entry.second);
        }
    }
    static void build(void* at, const void* const* parts, std::size_t count) {
        T all;
        for (std::size_t index = 0; index < count; index += 2) {
            all.emplace(valueAt<Key>(parts[index]), valueAt<Mapped>(parts[index + 1]));
        }
        ::new (at) T(std::move(all));
    }
    static constexpr Composition composition() {
        return {Form::Map, 2, &partTypeAt<Key, Mapped>, &walk, &build};
    }
};

template <class T, class Part>
concept IsArrayOf = std::is_aggregate_v<T> && std::is_default_constructible_v<T> &&
    std::is_copy_assignable_v<Part> && AreValues<Part> && requires(T all, const Part& part) {
    all.fill(part);
    all[0] = part;
};

template <template <class, std::size_t> class Array, class Part, std::size_t Length>
requires IsArrayOf<Array<Part, Length>, Part>
struct Composed<Array<Part, Length>> {
    using T = Array<Part, Length>;

    static void walk(const void* value, PartVisitor visit) {
        for (std::size_t index = 0; index != Length; ++index) {
            visit.template operator()<Part>(0, valueAt<T>(value)[index]);
        }
    }
    static void build(void* at, const void* const* parts, std::size_t count) {
        T& all = *::new (at) T();
        UnlessDone undo([&] { all.~T(); });
        for (std::size_t index = 0; index < count; ++index) {
            all[index] = valueAt<Part>(parts[index]);
        }
        undo.isDone = true;
    }
    static constexpr Composition composition() {
        return {Form::Tuple, 1, &partTypeAt<Part>, &walk, &build, Length};
    }
};

template <class T, class Part>
concept IsOptionalOf = requires(T maybe, const Part& part) {
    maybe.has_value();
    maybe.reset();
    T(std::in_place_t(), part);
}
&&AreValues<Part>;

template <template <class> class Optional, class Part>
requires IsOptionalOf<Optional<Part>, Part>
struct Composed<Optional<Part>> {
    using T = Optional<Part>;

    static void walk(const void* value, PartVisitor visit) {
        if (const T& maybe = valueAt<T>(value); maybe.has_value()) {
            visit(0, *maybe);
        }
    }
    static void build(void* at, const void* const* parts, std::size_t count) {
        count != 0 ? ::new (at) T(std::in_place_t(), valueAt<Part>(parts[0])) : ::new (at) T();
    }
    static constexpr Composition composition() {
        return {Form::Optional, 1, &partTypeAt<Part>, &walk, &build};
    }
};

template <class T>
concept IsVariant = requires(const T& one) {
    one.valueless_by_exception();
    get<0>(one);
};

template <class T, class... Parts>
concept IsTupleOf = requires(const T& all) {
    requires std::tuple_size<T>::value == sizeof...(Parts);
    requires std::is_constructible_v<T, const Parts&...>;
    get<0>(all);
};

/// A variant, a pair or a tuple.
template <class T, class Indexes, class... Parts>
struct ComposedByIndex;

template <class T, std::size_t... Index, class... Parts>
struct ComposedByIndex<T, std::index_sequence<Index...>, Parts...> {
    static void walk(const void* value, PartVisitor visit) {
        const T& whole = valueAt<T>(value);
        if constexpr (IsVariant<T>) {
            ((whole.index() == Index ? visit(Index, get<Index>(whole)) : void()), ...);
        } else {
            (visit(Index, get<Index>(whole)), ...);
        }
    }
    static void build(void* at, const void* const* parts, [[maybe_unused]] std::size_t count) {
        if constexpr (IsVariant<T>) {
            ((count == Index
                  ? void(::new (at) T(std::in_place_index_t<Index>(), valueAt<Parts>(*parts)))
                  : void()),
             ...);
        } else {
            ::new (at) T(valueAt<Parts>(parts[Index])...);
        }
    }
    static constexpr Composition composition() {
        constexpr std::size_t count = sizeof...(Parts);
        return {IsVariant<T> ? Form::Variant : Form::Tuple,
                count,
                &partTypeAt<Parts...>,
                &walk,
                &build,
                count};
    }
};

template <template <class...> class Template, class... Parts>
requires(IsVariant<Template<Parts...>> || IsTupleOf<Template<Parts...>, Parts...>) &&
    AreValues<Parts...> &&
    (sizeof...(Parts) > 0) struct Composed<Template<Parts...>>
    : ComposedByIndex<Template<Parts...>, std::index_sequence_for<Parts...>, Parts...> {
};

/// Such as std::monostate.
template <class T>
concept IsNothing = std::is_empty_v<T> && std::is_aggregate_v<T> && std::is_trivial_v<T> &&
    std::is_default_constructible_v<T> && !requires {
    std::tuple_size<T>::value;
};

template <IsNothing T>
struct Composed<T> {
    static void walk(const void* /*value*/, PartVisitor /*visit*/) {}
    static void build(void* at, const void* const* /*parts*/, std::size_t /*count*/) {
        ::new (at) T();
    }
    static constexpr Composition composition() { return {Form::Tuple, 0, nullptr, &walk, &build}; }
};

#pragma GCC visibility pop

}  // namespace miniobjc::detail
