// The sender's side of a typed call: find the IMP, pass the arguments, take the result.
#pragma once

#include <type_traits>

#include <miniobjc/detail/wire.hpp>

namespace miniobjc::detail {

/// What C++ would convert, except where that is nearly always a mistake: 2.5 for an int, or a
/// pointer for a bool.
template <class Given, class Declared>
constexpr bool isAcceptable() {
    using From = std::decay_t<Given>;
    using To = std::remove_cvref_t<Declared>;
    return std::is_convertible_v<Given, typename Wire<Declared>::Passed> &&
           !(std::is_floating_point_v<From> && std::is_integral_v<To>)&&!(std::is_pointer_v<From> &&
                                                                          std::is_same_v<To, bool>);
}

/// Whether the method might store an autoreleased object there, as with `NSError**`.
template <class T>
concept IsOutParameter =
    (std::is_pointer_v<T> || std::is_reference_v<T>)&&std::is_pointer_v<std::remove_pointer_t<
        std::conditional_t<std::is_reference_v<T>, std::remove_reference_t<T>*, T>>>;

/// Ends the pool, and gives up a reference, once the result has been taken.
struct ResultScope {
    explicit ResultScope(bool usesPool) : pool(usesPool ? c::pushPool() : nullptr) {}
    ResultScope(const ResultScope&) = delete;
    ResultScope& operator=(const ResultScope&) = delete;
    ~ResultScope() {
        release(owned);
        if (pool != nullptr) {
            c::popPool(pool);
        }
    }

    void* pool;
    objc_object* owned = nullptr;
};

MINIOBJC_EXPORT bool hasOpenPool() noexcept;

/// Pops the pool. If that leaves nothing to keep `result` alive, it is an error, and gives null.
MINIOBJC_EXPORT objc_object* outliveOwnPool(objc_object* result, void* pool, objc_object* receiver,
                                            objc_selector* selector);

template <class Result, class... Arguments>
struct Sender {
    /// A wrong call gets one sentence from the compiler, and compiles no further.
    template <class... Given>
    static constexpr bool check() {
        constexpr bool isRightCount = sizeof...(Given) == sizeof...(Arguments);
        static_assert(isRightCount,
                      "send: the number of arguments differs from the selector's signature");
        if constexpr (isRightCount) {
            constexpr bool areRightTypes = (isAcceptable<Given, Arguments>() && ...);
            static_assert(
                areRightTypes,
                "send: an argument is not of the type that the selector's signature says");
            return areRightTypes;
        } else {
            return false;
        }
    }

    [[gnu::always_inline]] static Target find(objc_object* receiver, const SelectorSlot& slot,
                                              objc_class* start, TypeName* staticType = nullptr) {
        if (isInMemory(receiver)) [[likely]] {
            const std::uintptr_t isa = start != nullptr ? reinterpret_cast<std::uintptr_t>(start)
                                                        : isaWord(receiver).load();
            if (const Imp imp = probeCache(classInIsa(isa), slot.key.load());
                imp != nullptr && (isa & isaUnsettled) == 0) [[likely]] {
                return {receiver, imp};
            }
        }
        return findTarget(receiver, slot, signatureOf<Result, Arguments...>(), start, staticType);
    }

    /// The slot has been resolved, by `find` or otherwise.
    template <bool IsTried = false>
    [[gnu::always_inline]] static Result call(Target target, const SelectorSlot& slot,
                                              typename Wire<Arguments>::Passed... arguments) {
        objc_selector* selector = slot.key.load()->selector;
        if (target.imp == nullptr) [[unlikely]] {
            return noResult<Result>(target.receiver, selector);
        }
        if constexpr (CrossesAsId<Result>) {
            return callForObject<IsTried>(target, selector, Wire<Arguments>::pack(arguments)...);
        } else {
            return callImp(target, selector, Wire<Arguments>::pack(arguments)...);
        }
    }

private:
#ifdef __clang__
    [[clang::no_sanitize("function")]]  // The runtime has checked, and knows that `Dog*` is `id`.
#endif
    [[gnu::always_inline]] static WireType<Result>
    callImp(Target target, objc_selector* selector, WireType<Arguments>&&... arguments) {
        using Function = WireType<Result> (*)(objc_object*, objc_selector*, WireType<Arguments>...);
        return reinterpret_cast<Function>(target.imp)(
            target.receiver, selector, detail::pass<WireType<Arguments>>(arguments)...);
    }

    template <bool IsTried>
    static Result callForObject(Target target, objc_selector* selector,
                                WireType<Arguments>&&... arguments) {
        constexpr bool owns = HolderOf<Result>::owns;
        const Family family = familyOf(selector);
        // With a pool of its own around the call, an autoreleased result does not linger. A plain
        // pointer needs the caller's pool, if there is one.
        const bool hasOwnPool =
            !(IsOutParameter<WireType<Arguments>> || ...) && (owns || !hasOpenPool());
        ResultScope scope(hasOwnPool);
        if (family == Family::Init) {
            retain(target.receiver);
        }
        objc_object* result =
            callImp(target, selector, detail::pass<WireType<Arguments>>(arguments)...);
        if (family != Family::None) {
            owns ? void(scope.owned = result) : void(c::autorelease(result));
        }
        if constexpr (IsTried) {
            miniobjc_errorTrap->isSpent = false;
        } else {
            spendErrorTrap(selector);
        }
        if (hasOwnPool && !owns) {
            result = outliveOwnPool(result, std::exchange(scope.pool, nullptr), target.receiver,
                                    selector);
        }
        const bool isRightClass = Wire<Result>::accepts(result, target.receiver, selector);
        return Wire<Result>::unpack(isRightClass ? result : nullptr);
    }
};

}  // namespace miniobjc::detail
