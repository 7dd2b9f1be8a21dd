// The protocols that the built-in classes adopt.
#include "core/classes/protocol.hpp"
#include "startup.hpp"
#include "values/collection.hpp"
#include "values/number.hpp"
#include "values/string.hpp"

namespace miniobjc::runtime {
namespace {

/// The protocol asks for the methods named, as the first of `adopters` has them.
void installProtocol(std::string_view name, std::initializer_list<std::string_view> methods,
                     std::initializer_list<Class> adopters) {
    const std::lock_guard guard(runtimeLock);
    protocol_t& protocol = allocateProtocol(name);
    for (const std::string_view methodName : methods) {
        Method method = findMethod(*adopters.begin(), internSelector(methodName));
        const bool isRequired = methodName != "debugDescription";
        protocol.methods.push_back({method->name(), method->declaredSignature, isRequired, true});
    }
    registerProtocol(protocol);
    for (Class adopter : adopters) {
        adoptProtocol(adopter, &protocol, nullptr);
    }
}

}  // namespace

/// After every class that adopts one exists.
void installProtocols() {
    installProtocol(
        "NSObject",
        {"isEqual:", "hash", "superclass", "class", "self", "performSelector:",
         "performSelector:withObject:", "performSelector:withObject:withObject:", "isProxy",
         "isKindOfClass:", "isMemberOfClass:", "conformsToProtocol:", "respondsToSelector:",
         "retain", "release", "autorelease", "retainCount", "description", "debugDescription"},
        {&NSObjectClass, objc_getRequiredClass("NSProxy")});
    installProtocol("NSCopying", {"copyWithZone:"},
                    {&NSStringClass, &NSValueClass, &NSNullClass, &NSArrayClass, &NSDictionaryClass,
                     &NSSetClass, &NSIndexSetClass});
    installProtocol(
        "NSMutableCopying", {"mutableCopyWithZone:"},
        {&NSStringClass, &NSArrayClass, &NSDictionaryClass, &NSSetClass, &NSIndexSetClass});
    installProtocol("NSFastEnumeration", {"countByEnumeratingWithState:objects:count:"},
                    {&NSArrayClass, &NSDictionaryClass, &NSSetClass, &NSEnumeratorClass});
}

}  // namespace miniobjc::runtime
