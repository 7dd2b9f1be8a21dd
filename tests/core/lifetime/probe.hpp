// Objects that tell when they die, and ways to look at an object from outside.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <utility>

#include <objc/objc-internal.h>

#include "support/c_door.hpp"
#include "support/checks.hpp"

namespace test {

enum class Isa { Packed, Raw };

using DeallocHook = std::function<void(id)>;

inline DeallocHook*& hookOf(id probe) {
    return reinterpret_cast<DeallocHook**>(probe)[1];
}

/// Its dealloc runs the instance's hook, if it has one, and then the root's dealloc.
inline Class probeClass(Isa isa = Isa::Packed) {
    static Class packed = [] {
        Class cls = beginClass("Probe");
        class_addIvar(cls, "hook", sizeof(void*), 3, "^v");
        addMethod(cls, "dealloc", "v@:", [](id self, SEL) {
            if (const std::unique_ptr<DeallocHook> hook{hookOf(self)}) {
                (*hook)(self);
            }
            _objc_rootDealloc(self);
        });
        objc_registerClassPair(cls);
        return cls;
    }();
    static Class raw = [] {
        Class cls = newClass("RawProbe", packed);
        class_requireRawIsa_np(cls);
        return cls;
    }();
    return isa == Isa::Packed ? packed : raw;
}

inline id newProbe(Class cls, DeallocHook hook) {
    id probe = objc_alloc(cls);
    hookOf(probe) = new DeallocHook(std::move(hook));
    return probe;
}

/// Adds `name` to `log` when it dies.
inline id newProbe(Log& log, const std::string& name, Isa isa = Isa::Packed) {
    return newProbe(probeClass(isa), [&log, name](id) { log.push_back(name); });
}

/// Leaves the association as the only owner of `value`.
inline void giveTo(id host, const void* key, id value,
                   objc_AssociationPolicy policy = OBJC_ASSOCIATION_RETAIN_NONATOMIC) {
    objc_setAssociatedObject(host, key, value, policy);
    objc_release(value);
}

inline std::uintptr_t countOf(id object) {
    return msg<std::uintptr_t>(object, "retainCount");
}

inline void retainTimes(id object, int times) {
    while (times-- > 0) {
        objc_retain(object);
    }
}

inline void releaseTimes(id object, int times) {
    while (times-- > 0) {
        objc_release(object);
    }
}

/// What a weak load gives, without keeping the reference.
inline id peekWeak(id* location) {
    id object = objc_loadWeakRetained(location);
    objc_release(object);
    return object;
}

class Pool {
public:
    Pool() = default;
    Pool(const Pool&) = delete;
    ~Pool() { objc_autoreleasePoolPop(token_); }

private:
    void* token_ = objc_autoreleasePoolPush();
};

/// Runs the two on two threads, starting together.
inline void race(const std::function<void()>& first, const std::function<void()>& second) {
    std::atomic<int> absent{2};
    const auto run = [&](const std::function<void()>& action) {
        for (--absent; absent != 0;) {
            std::this_thread::yield();
        }
        action();
    };
    std::thread other([&] { run(second); });
    run(first);
    other.join();
}

/// Races a setter, which is handed fresh values, against a getter. Returns whether the getter only
/// ever saw live values and each value died once. `set(nil)` has to drop the last one.
inline bool getterSeesOnlyLiveValues(const std::function<void(id)>& set,
                                     const std::function<id()>& get) {
    constexpr int rounds = 2000;
    std::atomic<int> deaths{0};
    bool allLive = true;
    race(
        [&] {
            for (int round = 0; round < rounds; ++round) {
                id value = newProbe(probeClass(), [&](id) { ++deaths; });
                set(value);
                objc_release(value);
            }
        },
        [&] {
            for (int round = 0; round < rounds; ++round) {
                const Pool pool;
                allLive = !_objc_rootIsDeallocating(get()) && allLive;
            }
        });
    set(nil);
    return allLive && deaths == rounds;
}

}  // namespace test
