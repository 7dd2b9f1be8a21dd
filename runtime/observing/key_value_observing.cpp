// NSObject's observing methods, under Apple's names.
#include "core/lifetime/change_class.hpp"
#include "core/lifetime/root_class.hpp"
#include "observing/change.hpp"
#include "observing/key_value_coding.hpp"
#include "startup.hpp"

namespace miniobjc::runtime {
namespace {

std::string identify(id object) {
    return fmt::format("<{} {}>", class_getName(classBehindHiddenSubclass(object, nullptr)),
                       static_cast<void*>(object));
}

void addObserver(id self, id observer, id keyPath, unsigned long options, void* context) {
    if (observer == nil) {
        refuse(ErrorKind::InvalidArgument,
               "addObserver:forKeyPath:options:context: the observer is nil");
    }
    Registration::add(self, textOfKey(keyPath), static_cast<Observe>(options),
                      {nullptr, observer, context});
}

/// Takes out the newest match. Without a context, any matches.
void removeObserver(id self, id observer, id keyPath, std::optional<void*> context) {
    const std::string path = textOfKey(keyPath);
    ObservedObject* observed = ObservedObject::find(self);
    const auto candidates = observed != nullptr
                                ? observed->registrationsUnder(Registration::keyFor(observer, path))
                                : std::vector<std::shared_ptr<Registration>>();
    // In its own dealloc an observer reads as nil, here and in its registrations. One that is alive
    // must not match what a dead one left behind at the same address.
    const Ref<Object> alive = Weak<Object>(retained(observer)).lock();
    for (auto next = candidates.rbegin(); next != candidates.rend(); ++next) {
        Registration& registration = **next;
        if (registration.pathText == path &&
            context.value_or(registration.context) == registration.context &&
            registration.observer.lock() == alive && registration.cancel()) {
            return;
        }
    }
    refuse(
        ErrorKind::OutOfRange,
        "Cannot remove an observer {} for the key path \"{}\" from {} because it is not registered "
        "as an observer.",
        identify(observer), path, identify(self));
}

/// The class method that `pattern` names for the key, if the class has one.
SEL perKeyMethod(Class cls, std::string_view pattern, id key) {
    return method_getName(methodFor(cls->getIsa(), pattern, keyOf(key)));
}

}  // namespace

void installKeyValueObserving() {
    BuiltinClass(NSObjectClass, "NSKeyValueObserving")
        .method("addObserver:forKeyPath:options:context:",
                [](id self, SEL, id observer, id keyPath, unsigned long options, void* context) {
                    addObserver(self, observer, keyPath, options, context);
                })
        .method("removeObserver:forKeyPath:",
                [](id self, SEL, id observer, id keyPath) {
                    removeObserver(self, observer, keyPath, std::nullopt);
                })
        .method("removeObserver:forKeyPath:context:",
                [](id self, SEL, id observer, id keyPath, void* context) {
                    removeObserver(self, observer, keyPath, context);
                })
        .method(
            "observeValueForKeyPath:ofObject:change:context:",
            [](id self, SEL, id keyPath, id object, id, void*) {
                refuse(
                    ErrorKind::Inconsistency,
                    "{}: An -observeValueForKeyPath:ofObject:change:context: message was received "
                    "but not handled. Key path: {}. Observed object: {}",
                    identify(self), textOfKey(keyPath), identify(object));
            })
        .method("willChangeValueForKey:", willChangeValue)
        .method("didChangeValueForKey:", didChangeValue)
        .method("willChange:valuesAtIndexes:forKey:", willChangeValues)
        .method("didChange:valuesAtIndexes:forKey:", didChangeValues)
        .method("willChangeValueForKey:withSetMutation:usingObjects:", willChangeSet)
        .method("didChangeValueForKey:withSetMutation:usingObjects:", didChangeSet)
        .classMethod("automaticallyNotifiesObserversForKey:",
                     [](Class self, SEL, id key) {
                         SEL own = perKeyMethod(self, "automaticallyNotifiesObserversOf<Key>", key);
                         return own == nullptr || sendMessage<BOOL>(self, own);
                     })
        .classMethod("keyPathsForValuesAffectingValueForKey:", [](Class self, SEL, id key) {
            SEL own = perKeyMethod(self, "keyPathsForValuesAffecting<Key>", key);
            return own != nullptr ? sendMessage<id>(self, own) : autoreleased(Set::create());
        });
}

}  // namespace miniobjc::runtime
