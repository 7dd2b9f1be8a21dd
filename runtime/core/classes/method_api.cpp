// Apple's functions for adding, changing and inspecting methods. Those that search for one, and so
// may run a resolver, are in messaging/lookup.cpp.
#include <cstring>
#include <mutex>

#include "core/base/encoding.hpp"
#include "core/base/errors.hpp"
#include "core/base/malloc_list.hpp"
#include "core/classes/registry.hpp"
#include "core/cxx/typed_imp.hpp"
#include "core/hooks.hpp"

using namespace miniobjc::runtime;

namespace {

const Signature& checkNewMethod(std::string_view caller, SEL name, const char* types) {
    if (name == nullptr) {
        refuse(miniobjc::ErrorKind::InvalidArgument, "{}: the selector is NULL", caller);
    }
    return internSignature(types != nullptr ? types : "");
}

IMP replaceImp(Method method, IMP imp) {
    hooks.willReplaceImp(method, imp);
    return setImplementation(method, imp, signatureOfImp(imp, *method->declaredSignature));
}

/// Position 0 is the result, and position 1 is self. Empty if there is no such position.
std::string_view typeAt(Method method, std::size_t position) {
    if (method == nullptr) {
        return {};
    }
    const auto types = splitMethodTypes(method->description.types);
    return position < types.size() ? types[position] : std::string_view();
}

void copyPadded(std::string_view type, char* buffer, std::size_t size) {
    if (buffer != nullptr) {
        std::memset(buffer, 0, size);
        type.copy(buffer, size);
    }
}

}  // namespace

BOOL class_addMethod(Class cls, SEL name, IMP imp, const char* types) {
    return cls != Nil && reportingErrors([&] {
               const Signature& signature = checkNewMethod("class_addMethod", name, types);
               const LockedClass locked(cls);
               if (findOwnMethod(cls, name) != nullptr) {
                   return false;
               }
               addMethod(cls, name, imp, signature);
               return true;
           });
}

IMP class_replaceMethod(Class cls, SEL name, IMP imp, const char* types) {
    if (cls == Nil) {
        return nullptr;
    }
    return reportingErrors([&]() -> IMP {
        const Signature& signature = checkNewMethod("class_replaceMethod", name, types);
        const LockedClass locked(cls);
        if (Method method = findOwnMethod(cls, name)) {
            return imp != nullptr ? replaceImp(method, imp) : nullptr;
        }
        addMethod(cls, name, imp, signature);
        return nullptr;
    });
}

IMP method_setImplementation(Method method, IMP imp) {
    if (method == nullptr || imp == nullptr) {
        return nullptr;
    }
    const std::lock_guard guard(runtimeLock);
    return replaceImp(method, imp);
}

void method_exchangeImplementations(Method first, Method second) {
    if (first == nullptr || second == nullptr) {
        return;
    }
    const std::lock_guard guard(runtimeLock);
    hooks.willExchangeImps(first, second);
    const Signature& firstSignature = *first->signature;
    const IMP firstImp = setImplementation(first, second->givenImp(), *second->signature);
    setImplementation(second, firstImp, firstSignature);
}

Method* class_copyMethodList(Class cls, unsigned int* outCount) {
    if (cls == Nil) {
        return emptyList<Method>(outCount);
    }
    return mallocListOfAddresses(LockedClass(cls)->methods, outCount);
}

SEL method_getName(Method method) {
    return method != nullptr ? method->name() : nullptr;
}

IMP method_getImplementation(Method method) {
    return method != nullptr ? method->givenImp() : nullptr;
}

objc_method_description* method_getDescription(Method method) {
    return method != nullptr ? &method->description : nullptr;
}

const char* method_getTypeEncoding(Method method) {
    return method != nullptr ? method->description.types : nullptr;
}

unsigned int method_getNumberOfArguments(Method method) {
    const std::size_t types =
        method != nullptr ? splitMethodTypes(method->description.types).size() : 0;
    return types == 0 ? 0 : static_cast<unsigned int>(types - 1);
}

char* method_copyReturnType(Method method) {
    return method != nullptr ? mallocString(typeAt(method, 0)) : nullptr;
}

char* method_copyArgumentType(Method method, unsigned int index) {
    const std::string_view type = typeAt(method, std::size_t{index} + 1);
    return type.empty() ? nullptr : mallocString(type);
}

void method_getReturnType(Method method, char* buffer, size_t size) {
    copyPadded(typeAt(method, 0), buffer, size);
}

void method_getArgumentType(Method method, unsigned int index, char* buffer, size_t size) {
    copyPadded(typeAt(method, std::size_t{index} + 1), buffer, size);
}
