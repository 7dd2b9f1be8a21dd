// The objects and classes that growth.cpp and sizes.cpp make by the thousand.
#pragma once

#include <objc/runtime.h>

#include <string>
#include <vector>

#include <miniobjc/miniobjc.hpp>

using namespace miniobjc;

struct Item : Object {
    int value = 1;
};

inline const ClassHandle itemClass = defineClass<Item>("Item").property<&Item::value>("value");
inline constinit Selector<int()> answer{"answer"};

inline std::vector<Ref<Item>> makeItems(int count) {
    std::vector<Ref<Item>> items(count);
    for (Ref<Item>& item : items) {
        item = make<Item>();
    }
    return items;
}

inline void associate(const Ref<Item>& host, const void* key, const Ref<Item>& value) {
    objc_setAssociatedObject(toId(host), key, toId(value), OBJC_ASSOCIATION_RETAIN_NONATOMIC);
}

template <int Result>
IMP answering() {
    return reinterpret_cast<IMP>(reinterpret_cast<void*>(+[](id, SEL) { return Result; }));
}

/// A class of its own with one method, which has been sent. It is disposed of at the end.
class WarmClass {
public:
    WarmClass() {
        static int serial = 0;
        const std::string name = "Warm" + std::to_string(++serial);
        class_ = objc_allocateClassPair(objc_getClass("NSObject"), name.c_str(), 0);
        class_addMethod(class_, answer.get(), answering<1>(), "i@:");
        objc_registerClassPair(class_);
        send(make(), answer);
    }
    WarmClass(const WarmClass&) = delete;
    ~WarmClass() { objc_disposeClassPair(class_); }

    Class get() const { return class_; }
    Ref<Object> make() const { return makeAs<Object>(class_); }

private:
    Class class_;
};
