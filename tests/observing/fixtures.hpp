// A class to observe, and an observer in Apple's style that writes down what it is told.
#pragma once

#include <functional>
#include <string>

#include "support/c_door.hpp"
#include "support/cxx_door.hpp"

namespace test {

using miniobjc::ClassHandle;
using miniobjc::Object;
using miniobjc::Ref;
using miniobjc::toId;

enum : unsigned long { New = 1, Old = 2, Initial = 4, Prior = 8 };

inline constinit miniobjc::Selector<void(int)> setAge{"setAge:"};
inline constinit miniobjc::Selector<int()> age{"age"};
inline constinit miniobjc::Selector<void(Ref<Object>)> setFriend{"setFriend:"};

/// Each test gets a class of its own, since a notifying class remembers all that was observed.
inline miniobjc::ClassBuilder<Object> newPersonClass() {
    return miniobjc::draftClass(uniqueName("Person"))
        .field<int>("age")
        .field<int>("height")
        .field<Ref<Object>>("friend")
        .finish();
}

inline Ref<Object> newPerson() {
    return newPersonClass().handle().make();
}

inline bool isNotifying(const Ref<Object>& object) {
    return miniobjc::classOf(object).name().starts_with("NSKVONotifying_");
}

/// "[1,2]" for an array or an index set, and otherwise the description.
inline std::string brief(const Ref<Object>& value) {
    std::string items;
    if (const auto indexes = miniobjc::IndexSet::from(value)) {
        for (const std::size_t index : indexes.indexes()) {
            items += (items.empty() ? "" : ",") + std::to_string(index);
        }
    } else if (const auto array = miniobjc::Array::from(value)) {
        for (const Ref<Object>& element : array) {
            items += (items.empty() ? "" : ",") + brief(element);
        }
    } else {
        return value ? miniobjc::description(value) : "nil";
    }
    return "[" + items + "]";
}

/// Logs each callback as "name path old=0 new=1". The kind is left out where it is 1.
struct Recorder : Object {
    Recorder(Log& log, std::string name) : log(log), name(std::move(name)) {}

    void observeValue(const miniobjc::String& path, Object* object,
                      const miniobjc::Dictionary& change, void* context) {
        std::string line = name + (name.empty() ? "" : " ") + path.str();
        for (const std::string key : {"kind", "indexes", "old", "new", "notificationIsPrior"}) {
            const Ref<Object> value = change.get(miniobjc::String(key));
            if (key == "kind" ? brief(value) != "1" : static_cast<bool>(value)) {
                line += " " + key + "=" + brief(value);
            }
        }
        log.push_back(line);
        lastObject = object;
        lastContext = context;
        if (const std::function<void()> once = std::exchange(nextTime, nullptr)) {
            once();
        }
    }

    void watch(const Ref<Object>& object, const char* path, unsigned long options = 0,
               void* context = nullptr) {
        msg(toId(object), "addObserver:forKeyPath:options:context:", toId(this),
            toId(miniobjc::String(path)), options, context);
    }

    void unwatch(Object* object, const char* path) {
        msg(toId(object), "removeObserver:forKeyPath:", toId(this), toId(miniobjc::String(path)));
    }
    void unwatch(const Ref<Object>& object, const char* path) { unwatch(object.get(), path); }
    void unwatch(const Ref<Object>& object, const char* path, void* context) {
        msg(toId(object), "removeObserver:forKeyPath:context:", toId(this),
            toId(miniobjc::String(path)), context);
    }

    Log& log;
    std::string name;
    std::function<void()> nextTime;  // Runs in the next callback.
    Object* lastObject = nullptr;
    void* lastContext = nullptr;
};

inline Ref<Recorder> newRecorder(Log& log, std::string name = "") {
    using Callback = void(miniobjc::String, Object*, miniobjc::Dictionary, void*);
    [[maybe_unused]] static const ClassHandle cls =
        miniobjc::defineClass<Recorder>("Recorder")
            .method<&Recorder::observeValue>(
                miniobjc::Selector<Callback>("observeValueForKeyPath:ofObject:change:context:"));
    return miniobjc::make<Recorder>(log, std::move(name));
}

/// The names of a class's own methods, in listed order.
inline Log ownMethods(ClassHandle cls) {
    unsigned count = 0;
    Method* methods = class_copyMethodList(cls.get(), &count);
    Log names;
    for (unsigned index = 0; index < count; ++index) {
        names.emplace_back(sel_getName(method_getName(methods[index])));
    }
    std::free(methods);
    return names;
}

}  // namespace test
