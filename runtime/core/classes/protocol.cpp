#include "core/classes/protocol.hpp"

#include <algorithm>

#include <objc/objc-internal.h>

#include "core/base/errors.hpp"
#include "core/base/malloc_list.hpp"
#include "core/classes/class_memo.hpp"
#include "core/classes/registry.hpp"
#include "core/cxx/builtin_class.hpp"
#include "core/hooks.hpp"
#include "core/lifetime/root_class.hpp"
#include "core/startup.hpp"

MINIOBJC_BUILTIN_CLASS(Protocol);

namespace miniobjc::runtime {
namespace {

struct ProtocolTable {
    std::deque<protocol_t> all;
    HashMap<std::string_view, protocol_t*> byName;
    std::vector<protocol_t*> retired;
};

ProtocolTable& protocols() {
    runtimeLock.assertHeld();
    static auto& table = *new ProtocolTable;
    return table;
}

/// The first result of `find` that is not null, for `protocol` and then all that it inherits.
template <class Find>
auto searchInherited(Protocol* protocol, const Find& find) -> decltype(find(asProtocol(protocol))) {
    auto found = find(asProtocol(protocol));
    for (Protocol* inherited : asProtocol(protocol).inherited) {
        found = found != nullptr ? found : searchInherited(inherited, find);
    }
    return found;
}

bool conforms(Protocol* protocol, Protocol* other) {
    return nullptr != searchInherited(protocol, [&](protocol_t& each) {
               return each.name == asProtocol(other).name ? &each : nullptr;
           });
}

bool classConforms(Class cls, Protocol* protocol) {
    const auto& adopted = cls->data()->protocols;
    return std::any_of(adopted.begin(), adopted.end(),
                       [&](Protocol* each) { return conforms(each, protocol); });
}

bool isAdoptedOrInherited(Class cls, Protocol* protocol) {
    const LockedClass locked(cls);
    while (cls != Nil && !classConforms(cls, protocol)) {
        cls = cls->superclass;
    }
    return cls != Nil;
}

/// Before what the protocol inherits is changed.
void forgetAnswersAboutAdopters(Protocol* protocol) noexcept {
    forEachClass([&](Class cls) {
        if (classConforms(cls, protocol)) {
            forgetAnswersAbout(cls);
        }
    });
}

bool isOpenToChange(std::string_view caller, const protocol_t& protocol) {
    if (protocol.isRegistered) {
        log("{}: protocol '{}' is registered, and so can no longer change", caller, protocol.name);
    }
    return !protocol.isRegistered;
}

objc_method_description descriptionOf(const ProtocolMethod& method) {
    return {method.name, const_cast<char*>(method.signature->encoding.c_str())};
}

std::list<objc_property>& propertiesOf(protocol_t& protocol, bool ofInstances) {
    return ofInstances ? protocol.instanceProperties : protocol.classProperties;
}

}  // namespace

void installProtocolClass() {
    BuiltinClass(ProtocolClass, ProtocolMetaclass, "Protocol", &NSObjectClass)
        .flags(ClassFlag::RawIsa | ClassFlag::Immortal);
}

bool conformsOrInherits(Class cls, Protocol* protocol) {
    return cls != Nil && realClass(protocol) == &ProtocolClass &&
           remembered<isAdoptedOrInherited>(cls, protocol);
}

const ProtocolMethod* findMethodIn(Protocol* protocol, SEL name, std::optional<bool> isRequired,
                                   bool isInstanceMethod) {
    const auto findOwn = [&](protocol_t& each) -> const ProtocolMethod* {
        for (const ProtocolMethod& method : each.methods) {
            if (method.name == name &&
                method.isRequired == isRequired.value_or(method.isRequired) &&
                method.isInstanceMethod == isInstanceMethod) {
                return &method;
            }
        }
        return nullptr;
    };
    return protocol != nil ? searchInherited(protocol, findOwn) : nullptr;
}

std::deque<protocol_t>& allProtocols() noexcept {
    return protocols().all;
}

protocol_t* findProtocol(std::string_view name) noexcept {
    protocol_t* const* found = protocols().byName.find(name);
    return found != nullptr ? *found : nullptr;
}

protocol_t& allocateProtocol(std::string_view name) {
    auto& retired = protocols().retired;
    const auto namesake = std::find_if(retired.begin(), retired.end(),
                                       [&](const protocol_t* each) { return each->name == name; });
    if (namesake != retired.end()) {
        protocol_t& protocol = **namesake;
        retired.erase(namesake);
        return protocol;
    }
    protocol_t& protocol = protocols().all.emplace_back();
    protocol.isa = isa_t::raw(&ProtocolClass);
    protocol.name = name;
    return protocol;
}

void registerProtocol(protocol_t& protocol) {
    if (findProtocol(protocol.name) != nullptr) {
        log("objc_registerProtocol: protocol '{}' was already registered", protocol.name);
        return;
    }
    protocols().byName[protocol.name] = &protocol;
    protocol.isRegistered = true;
}

void retireProtocol(protocol_t& protocol) {
    if (std::exchange(protocol.isRegistered, false)) {
        protocols().byName.take(protocol.name);
    }
    forgetAnswersAboutAdopters(&protocol);
    protocol.inherited.clear();
    protocol.methods.clear();
    protocol.instanceProperties.clear();
    protocol.classProperties.clear();
    protocols().retired.push_back(&protocol);
}

bool adoptProtocol(Class cls, Protocol* protocol, const void* origin) {
    runtimeLock.assertHeld();
    if (classConforms(cls, protocol)) {
        return false;
    }
    auto list = protocol_array_t::List::copyOf(std::span(&protocol, 1));
    hooks.didRegister(cls->data()->protocols.attach(std::move(list)).data(), origin);
    forgetAnswersAbout(cls);
    return true;
}

}  // namespace miniobjc::runtime

using namespace miniobjc::runtime;

Protocol* objc_getProtocol(const char* name) {
    return reportingErrors([&]() -> Protocol* {
        requireNonNull(name, "objc_getProtocol: the name");
        const std::lock_guard guard(runtimeLock);
        return findProtocol(name);
    });
}

Protocol** objc_copyProtocolList(unsigned int* outCount) {
    const std::lock_guard guard(runtimeLock);
    std::vector<Protocol*> registered;
    for (const auto& entry : protocols().byName) {
        registered.push_back(entry.value);
    }
    return mallocList(registered, outCount);
}

Protocol* objc_allocateProtocol(const char* name) {
    const void* caller = __builtin_return_address(0);
    return reportingErrors([&]() -> Protocol* {
        requireNonNull(name, "objc_allocateProtocol: the name");
        const std::lock_guard guard(runtimeLock);
        if (findProtocol(name) != nullptr) {
            return nil;
        }
        protocol_t& protocol = allocateProtocol(name);
        hooks.didRegister(&protocol, caller);
        return &protocol;
    });
}

void objc_registerProtocol(Protocol* protocol) {
    reportingErrors([&] {
        requireNonNull(protocol, "objc_registerProtocol: the protocol");
        const std::lock_guard guard(runtimeLock);
        registerProtocol(asProtocol(protocol));
    });
}

void protocol_addMethodDescription(Protocol* protocol, SEL name, const char* types, BOOL isRequired,
                                   BOOL isInstanceMethod) {
    if (protocol == nil || name == nullptr) {
        return;
    }
    reportingErrors([&] {
        const Signature& signature = internSignature(types != nullptr ? types : "");
        const std::lock_guard guard(runtimeLock);
        if (isOpenToChange("protocol_addMethodDescription", asProtocol(protocol))) {
            asProtocol(protocol).methods.push_back(
                {name, &signature, isRequired, isInstanceMethod});
        }
    });
}

void protocol_addProtocol(Protocol* protocol, Protocol* inherited) {
    const std::lock_guard guard(runtimeLock);
    if (protocol == nil || inherited == nil ||
        !isOpenToChange("protocol_addProtocol", asProtocol(protocol))) {
        return;
    }
    if (asProtocol(inherited).isRegistered) {
        forgetAnswersAboutAdopters(protocol);
        asProtocol(protocol).inherited.push_back(inherited);
    } else {
        log("protocol_addProtocol: protocol '{}' must be registered before it is inherited",
            asProtocol(inherited).name);
    }
}

void protocol_addProperty(Protocol* protocol, const char* name,
                          const objc_property_attribute_t* attributes, unsigned int count,
                          BOOL isRequired, BOOL isInstanceProperty) {
    if (protocol == nil || name == nullptr) {
        return;
    }
    reportingErrors([&] {
        const objc_property added = makeProperty(name, joinAttributes(attributes, count));
        const std::lock_guard guard(runtimeLock);
        if (isOpenToChange("protocol_addProperty", asProtocol(protocol)) && isRequired) {
            propertiesOf(asProtocol(protocol), isInstanceProperty).push_back(added);
        }
    });
}

const char* protocol_getName(Protocol* protocol) {
    return protocol != nil ? asProtocol(protocol).name.c_str() : "nil";
}

BOOL protocol_conformsToProtocol(Protocol* protocol, Protocol* other) {
    const std::lock_guard guard(runtimeLock);
    return protocol != nil && other != nil && conforms(protocol, other);
}

BOOL protocol_isEqual(Protocol* protocol, Protocol* other) {
    return protocol == other ||
           (protocol_conformsToProtocol(protocol, other) &&
            protocol_conformsToProtocol(other, protocol));  // NOLINT(*-suspicious-call-argument)
}

objc_method_description protocol_getMethodDescription(Protocol* protocol, SEL name, BOOL isRequired,
                                                      BOOL isInstanceMethod) {
    const std::lock_guard guard(runtimeLock);
    const ProtocolMethod* method = findMethodIn(protocol, name, isRequired, isInstanceMethod);
    return method != nullptr ? descriptionOf(*method) : objc_method_description{};
}

const char* _protocol_getMethodTypeEncoding(Protocol* protocol, SEL name, BOOL isRequired,
                                            BOOL isInstanceMethod) {
    const std::lock_guard guard(runtimeLock);
    const ProtocolMethod* method = findMethodIn(protocol, name, isRequired, isInstanceMethod);
    return method != nullptr ? method->extendedTypes : nullptr;
}

objc_method_description* protocol_copyMethodDescriptionList(Protocol* protocol, BOOL isRequired,
                                                            BOOL isInstanceMethod,
                                                            unsigned int* outCount) {
    std::vector<objc_method_description> descriptions;
    if (protocol != nil) {
        const std::lock_guard guard(runtimeLock);
        for (const ProtocolMethod& method : asProtocol(protocol).methods) {
            if (method.isRequired == isRequired && method.isInstanceMethod == isInstanceMethod) {
                descriptions.push_back(descriptionOf(method));
            }
        }
    }
    return mallocList(descriptions, outCount);
}

objc_property_t protocol_getProperty(Protocol* protocol, const char* name, BOOL isRequired,
                                     BOOL isInstanceProperty) {
    if (protocol == nil || name == nullptr || !isRequired) {
        return nullptr;
    }
    const std::lock_guard guard(runtimeLock);
    return searchInherited(protocol, [&](protocol_t& each) {
        return findPropertyIn(propertiesOf(each, isInstanceProperty), name);
    });
}

objc_property_t* protocol_copyPropertyList2(Protocol* protocol, unsigned int* outCount,
                                            BOOL isRequired, BOOL isInstanceProperty) {
    if (protocol == nil || !isRequired) {
        return emptyList<objc_property_t>(outCount);
    }
    const std::lock_guard guard(runtimeLock);
    return mallocListOfAddresses(propertiesOf(asProtocol(protocol), isInstanceProperty), outCount);
}

objc_property_t* protocol_copyPropertyList(Protocol* protocol, unsigned int* outCount) {
    return protocol_copyPropertyList2(protocol, outCount, YES, YES);
}

Protocol** protocol_copyProtocolList(Protocol* protocol, unsigned int* outCount) {
    const std::lock_guard guard(runtimeLock);
    return protocol != nil ? mallocList(asProtocol(protocol).inherited, outCount)
                           : emptyList<Protocol*>(outCount);
}

BOOL class_conformsToProtocol(Class cls, Protocol* protocol) {
    if (cls == Nil || realClass(protocol) != &ProtocolClass) {
        return NO;
    }
    const LockedClass locked(cls);
    return classConforms(cls, protocol);
}

BOOL class_addProtocol(Class cls, Protocol* protocol) {
    const void* caller = __builtin_return_address(0);
    return cls != Nil && reportingErrors([&] {
               requireNonNull(protocol, "class_addProtocol: the protocol");
               const LockedClass locked(cls);
               return adoptProtocol(cls, protocol, caller);
           });
}

Protocol** class_copyProtocolList(Class cls, unsigned int* outCount) {
    if (cls == Nil) {
        return emptyList<Protocol*>(outCount);
    }
    const LockedClass locked(cls);
    return mallocList<Protocol*>({locked->protocols.begin(), locked->protocols.end()}, outCount);
}
