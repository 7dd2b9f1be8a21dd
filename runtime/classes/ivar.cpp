#include "classes/ivar.hpp"

#include <algorithm>

#include <objc/objc-arc.h>
#include <miniobjc/weak.hpp>

#include "base/errors.hpp"
#include "base/malloc_list.hpp"
#include "classes/encoding.hpp"
#include "classes/registry.hpp"

namespace miniobjc::runtime {
namespace {

void storeInIvar(id object, Ivar ivar, id value, Ownership ifUnknown) {
    if (!detail::isInMemory(object) || ivar == nullptr) {
        return;
    }
    switch (ivar->ownership == Ownership::Unknown ? ifUnknown : ivar->ownership) {
        case Ownership::Strong:
            objc_storeStrong(ivar->in(object), value);
            break;
        case Ownership::Weak:
            if (ivar->cxxType != nullptr) {
                ivar->in<miniobjc::detail::WeakSlot>(object)->store(value);
            } else {
                objc_storeWeak(ivar->in(object), value);
            }
            break;
        default:
            *ivar->in(object) = value;
    }
}

void setLayout(Class cls, const std::uint8_t* ClassData::*which, const std::uint8_t* layout) {
    if (cls == Nil) {
        return;
    }
    const LockedClass locked(cls);
    if (!cls->hasAny(ClassFlag::UnderConstruction)) {
        log("cannot set the ivar layout of class '{}', which is registered already", cls->name());
        return;
    }
    // A layout is a C string, and interning makes a copy that lasts.
    cls->data->*which = reinterpret_cast<const std::uint8_t*>(
        sel_registerName(reinterpret_cast<const char*>(layout)));
}

Ivar ivarOfObject(id object, const char* name) {
    return detail::isInMemory(object) ? class_getInstanceVariable(object->getIsa(), name) : nullptr;
}

}  // namespace

Ivar findOwnIvar(Class cls, std::string_view name) noexcept {
    runtimeLock.assertHeld();
    auto& ivars = cls->data->ivars;
    const auto found = std::find_if(ivars.begin(), ivars.end(),
                                    [&](const objc_ivar& ivar) { return ivar.name == name; });
    return name.empty() || found == ivars.end() ? nullptr : &*found;
}

objc_ivar& appendIvar(Class cls, objc_ivar ivar, std::size_t alignment) {
    runtimeLock.assertHeld();
    ClassData& data = *cls->data;
    ivar.offset = roundUp(data.instanceSize, alignment);
    objc_ivar& added = data.ivars.emplace_back(std::move(ivar));
    data.instanceSize = added.offset + added.size;
    data.instanceAlignment = std::max(data.instanceAlignment, alignment);
    return added;
}

}  // namespace miniobjc::runtime

using namespace miniobjc::runtime;

BOOL class_addIvar(Class cls, const char* name, size_t size, uint8_t log2Alignment,
                   const char* types) {
    if (cls == Nil || size > UINT32_MAX || log2Alignment >= 32) {
        return NO;
    }
    objc_ivar ivar{
        .name = name != nullptr ? name : "", .type = types != nullptr ? types : "", .size = size};
    const LockedClass locked(cls);
    if (cls->isMeta() || !cls->hasAny(ClassFlag::UnderConstruction) ||
        findOwnIvar(cls, ivar.name) != nullptr) {
        return NO;
    }
    appendIvar(cls, std::move(ivar), std::size_t{1} << log2Alignment);
    return YES;
}

Ivar class_getInstanceVariable(Class cls, const char* name) {
    if (cls == Nil || name == nullptr) {
        return nullptr;
    }
    const LockedClass locked(cls);
    for (Class each = cls; each != Nil; each = each->superclass) {
        if (Ivar ivar = findOwnIvar(each, name)) {
            return ivar;
        }
    }
    return nullptr;
}

Ivar class_getClassVariable(Class cls, const char* name) {
    return class_getInstanceVariable(object_getClass(cls), name);
}

Ivar* class_copyIvarList(Class cls, unsigned int* outCount) {
    return cls != Nil ? mallocListOfAddresses(LockedClass(cls)->ivars, outCount)
                      : emptyList<Ivar>(outCount);
}

const uint8_t* class_getIvarLayout(Class cls) {
    return cls != Nil ? LockedClass(cls)->strongLayout : nullptr;
}

const uint8_t* class_getWeakIvarLayout(Class cls) {
    return cls != Nil ? LockedClass(cls)->weakLayout : nullptr;
}

void class_setIvarLayout(Class cls, const uint8_t* layout) {
    setLayout(cls, &ClassData::strongLayout, layout);
}

void class_setWeakIvarLayout(Class cls, const uint8_t* layout) {
    setLayout(cls, &ClassData::weakLayout, layout);
}

const char* ivar_getName(Ivar ivar) {
    return ivar != nullptr && !ivar->name.empty() ? ivar->name.c_str() : nullptr;
}

const char* ivar_getTypeEncoding(Ivar ivar) {
    return ivar != nullptr ? ivar->type.c_str() : nullptr;
}

ptrdiff_t ivar_getOffset(Ivar ivar) {
    return ivar != nullptr ? static_cast<ptrdiff_t>(ivar->offset) : 0;
}

id object_getIvar(id object, Ivar ivar) {
    if (!miniobjc::detail::isInMemory(object) || ivar == nullptr) {
        return nil;
    }
    return ivar->ownership == Ownership::Weak ? objc_loadWeak(ivar->in(object)) : *ivar->in(object);
}

void object_setIvar(id object, Ivar ivar, id value) {
    storeInIvar(object, ivar, value, Ownership::Unretained);
}

void object_setIvarWithStrongDefault(id object, Ivar ivar, id value) {
    storeInIvar(object, ivar, value, Ownership::Strong);
}

Ivar object_getInstanceVariable(id object, const char* name, void** outValue) {
    Ivar ivar = ivarOfObject(object, name);
    if (outValue != nullptr) {
        *outValue = object_getIvar(object, ivar);
    }
    return ivar;
}

Ivar object_setInstanceVariable(id object, const char* name, void* value) {
    Ivar ivar = ivarOfObject(object, name);
    object_setIvar(object, ivar, static_cast<id>(value));
    return ivar;
}

Ivar object_setInstanceVariableWithStrongDefault(id object, const char* name, void* value) {
    Ivar ivar = ivarOfObject(object, name);
    object_setIvarWithStrongDefault(object, ivar, static_cast<id>(value));
    return ivar;
}
