// Shorthand for tests of Apple's C API.
#pragma once

#include <atomic>
#include <string>

#include <objc/message.h>
#include <objc/objc-arc.h>
#include <objc/runtime.h>

namespace test {

inline id asId(Class cls) {
    return reinterpret_cast<id>(cls);
}

inline Class rootClass() {
    return objc_getClass("NSObject");
}

inline Class metaclassOf(Class cls) {
    return object_getClass(asId(cls));
}

/// All tests share one registry, and Catch2 runs a test case once for each of its sections.
inline std::string uniqueName(const std::string& stem) {
    static std::atomic<int> serial{0};
    return stem + "_" + std::to_string(++serial);
}

/// Still under construction.
inline Class beginClass(const std::string& stem, Class superclass = rootClass()) {
    return objc_allocateClassPair(superclass, uniqueName(stem).c_str(), 0);
}

inline Class newClass(const std::string& stem, Class superclass = rootClass()) {
    Class cls = beginClass(stem, superclass);
    objc_registerClassPair(cls);
    return cls;
}

/// A method that gives a fixed number.
template <int Answer>
int give(id /*self*/, SEL /*selector*/) {
    return Answer;
}

/// The IMP of a function, or of a lambda without captures.
template <class Function>
IMP impOf(Function function) {
    return reinterpret_cast<IMP>(+function);
}

template <class Function>
bool addMethod(Class cls, const char* name, const char* types, Function function) {
    return class_addMethod(cls, sel_registerName(name), impOf(function), types);
}

/// Calls an IMP, or one of the objc_msgSend family, with exactly these argument types.
template <class Result = void, class... Arguments>
#ifdef __clang__
[[clang::no_sanitize("function")]]
#endif
Result
call(IMP imp, Arguments... arguments) {
    return reinterpret_cast<Result (*)(Arguments...)>(imp)(arguments...);
}

/// `[receiver name:arguments...]`, where the receiver is an id or a Class.
template <class Result = void, class Receiver, class... Arguments>
Result msg(Receiver* receiver, const char* name, Arguments... arguments) {
    return call<Result>(objc_msgSend, reinterpret_cast<id>(receiver), sel_registerName(name),
                        arguments...);
}

/// `[super name:arguments...]`, in a method of `cls`.
template <class Result = void, class... Arguments>
Result msgSuper(id self, Class cls, const char* name, Arguments... arguments) {
    objc_super target{self, cls};
    return call<Result>(objc_msgSendSuper2, &target, sel_registerName(name), arguments...);
}

/// `[cls new]`, released at the end of the scope.
class Owned {
public:
    explicit Owned(Class cls) : object_(msg<id>(cls, "new")) {}
    Owned(const Owned&) = delete;
    ~Owned() { objc_release(object_); }

    id get() const { return object_; }

private:
    id object_;
};

}  // namespace test
