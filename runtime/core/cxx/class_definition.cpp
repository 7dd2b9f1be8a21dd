// Classes from the C++ door: those that stand for a C++ type, and drafts.
#include <miniobjc/detail/definition.hpp>
#include <miniobjc/object.hpp>

#include "core/base/encoding.hpp"
#include "core/classes/class_pair.hpp"
#include "core/classes/registry.hpp"
#include "core/classes/selector.hpp"
#include "core/cxx/cxx_class.hpp"
#include "core/cxx/definition_checks.hpp"
#include "core/cxx/waiting_work.hpp"
#include "core/hooks.hpp"

namespace miniobjc::runtime {

NewMethods cxxMethodsOf(const detail::ClassInfo& info) {
    NewMethods methods(2);
    if (info.destroy != nullptr) {
        methods.add(".cxx_destruct"_sel, reinterpret_cast<IMP>(info.destroy),
                    internSignature("v16@0:8"));
    }
    if (info.construct != nullptr) {
        methods.add(".cxx_construct"_sel, reinterpret_cast<IMP>(info.construct),
                    internSignature("@16@0:8"));
    }
    return methods;
}

void bindCxxType(Class cls, CxxType& type, const detail::ClassInfo& info, NewMethods methods) {
    class_rw_t& data = *cls->data();
    data.cxxType = &type;
    data.cxxMembers = info.addsMembers ? &type : data.cxxMembers;
    growInstances(cls, info.size, info.alignment);
    cls->bits.set(ClassFlag::HasCxxCtor | (info.destroy != nullptr ? +ClassFlag::HasCxxDtor : 0));
    methods.attachTo(cls);
}

}  // namespace miniobjc::runtime

namespace miniobjc::detail {

using namespace runtime;

namespace {

void requireFreeName(std::string_view name) {
    requireUsableName("class", name);
    if (isClassNameTaken(name)) {
        refuse(ErrorKind::AlreadyDefined, "there is a class named {} already", name);
    }
}

void requireInstancesAre(Class cls, const CxxType& type) {
    if (cls == Nil) {
        refuse(ErrorKind::InvalidArgument, "the ClassHandle is empty: was its name misspelt?");
    }
    requireKnownClass(cls);
    if (cls->hasAny(ClassFlag::Meta | ClassFlag::UnderConstruction)) {
        refuse(ErrorKind::InvalidArgument, "{} is {}", cls->name(),
               cls->isMeta() ? "a metaclass here: use the class itself" : "not registered yet");
    }
    if (!isAnyObject(type) && !hasCxxType(cls, type)) {
        refuse(ErrorKind::WrongClass, "instances of {} are not of the C++ type {}", cls->name(),
               type.name);
    }
}

void checkDefinition(std::string_view name, const ClassInfo& info, const CxxType& type) {
    if (Class present = type.cls) {
        refuse(ErrorKind::AlreadyDefined,
               "the C++ type {} is the class {} already. To add to it, use extendClass", type.name,
               present->name());
    }
    requireFreeName(name);
    if (!info.objectComesFirst) {
        refuse(ErrorKind::IncompatibleLayout,
               "{} must begin with its isa: put the base that derives from Object first",
               type.name);
    }
}

/// The class of the type's nearest base that has one. `known` is that of some base.
Class nearestBaseClass(const CxxType& type, Class known) {
    for (const class_rw_t& subclass : known->data()->subclasses) {
        if (subclass.cxxType != nullptr && subclass.cxxType->cls == subclass.cls &&
            derivesFrom(type, *subclass.cxxType)) {
            return nearestBaseClass(type, subclass.cls);
        }
    }
    return known;
}

/// A base may get its class after the types that derive from it have theirs.
void adoptEarlierSubclasses(Class cls, const CxxType& type) noexcept {
    auto& siblings = cls->superclass.load()->data()->subclasses;
    for (auto next = siblings.begin(); next != siblings.end();) {
        if (const class_rw_t& sibling = *next++; sibling.cxxType != nullptr &&
                                                 sibling.cxxType->cls == sibling.cls &&
                                                 derivesFrom(*sibling.cxxType, type)) {
            setSuperclass(sibling.cls, cls);
        }
    }
}

}  // namespace

Site defineClass(std::string_view name, const ClassInfo& info) {
    return reportingErrors([&]() -> Site {
        CxxType& type = cxxTypeOf(*info.type);
        const CxxType& superType = cxxTypeOf(*info.superType);
        for (auto* const* base = info.ancestry.bases; base != nullptr && *base != nullptr; ++base) {
            recordOf(**base);
        }
        const std::lock_guard guard(runtimeLock);
        checkDefinition(name, info, type);
        if (superType.cls == Nil) {
            const auto later = [name = std::string(name), info](Class superclass) {
                if (superclass != Nil) {
                    defineClass(name, info);
                }
            };
            waitForClass({&superType, info.type, later, false, &type});
            return {Nil, {}, &type};
        }
        NewMethods methods = cxxMethodsOf(info);
        type.ancestry = info.ancestry;
        Class superclass = nearestBaseClass(type, superType.cls);
        Class cls = hooks.isUnloadable(info.type) ? allocateDisposableClassPair(superclass, name)
                                                  : allocateClassPair(superclass, name);
        hooks.didRegister(cls, info.type);
        bindCxxType(cls, type, info, std::move(methods));
        registerClass(cls);
        type.cls = cls;
        adoptEarlierSubclasses(cls, type);
        return {cls, {}};
    });
}

Site beginCategory(TypeName& type, std::string_view category) {
    if (Class cls = recordOf(type).cls) {
        return beginCategory(cls, type, category);
    }
    return reportingErrors([&] {
        requireUsableName("category", category);
        return Site{Nil, nameOf(internSelector(category)), &recordOf(type)};
    });
}

Site beginCategory(objc_class* cls, TypeName& type, std::string_view category) {
    return reportingErrors([&] {
        requireUsableName("category", category);
        const std::string_view name = nameOf(internSelector(category));  // To outlive the caller's.
        const std::lock_guard guard(runtimeLock);
        requireInstancesAre(cls, cxxTypeOf(type));
        return Site{cls, name};
    });
}

objc_class* beginDraft(std::string_view name, objc_class* superclass, TypeName& type) {
    return reportingErrors([&] {
        const std::lock_guard guard(runtimeLock);
        requireInstancesAre(superclass, cxxTypeOf(type));
        requireFreeName(name);
        Class cls = allocateDisposableClassPair(superclass, name);
        hooks.didRegister(cls, &type);
        return cls;
    });
}

std::size_t nextFieldOffset(objc_class* draft, std::size_t alignment) noexcept {
    return roundUp(draft->unalignedInstanceSize(), alignment);
}

objc_class* finishDraft(objc_class* draft) {
    if (draft == Nil) {
        return Nil;
    }
    const auto registerDraft = [&] {
        const std::lock_guard guard(runtimeLock);
        requireFreeName(draft->name());
        registerClass(draft);
        return draft;
    };
    Class defined = reportingErrors(registerDraft, [&](const Error& error) {
        disposeClassPair(draft);
        report(error);
    });
    hooks.didDefineClass();
    return defined;
}

}  // namespace miniobjc::detail
