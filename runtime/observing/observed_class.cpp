#include "observing/observed_class.hpp"

#include "coding/accessor.hpp"
#include "coding/key_value_coding.hpp"
#include "core/base/encoding.hpp"
#include "core/base/process.hpp"
#include "core/classes/class_memo.hpp"
#include "core/classes/class_pair.hpp"
#include "core/classes/registry.hpp"
#include "core/lifetime/change_class.hpp"
#include "core/messaging/initialize.hpp"
#include "observing/change.hpp"
#include "observing/notifying_setters.hpp"
#include "values/string.hpp"

namespace miniobjc::runtime {
namespace {

struct NotifyingKey {
    Key key;
    bool hasOverrides = false;
};

/// Kept for the original class.
struct ObservedClass {
    struct Tables {
        HashMap<const void*, KeyTraits> traits;
        HashMap<SEL, Override> overrides;
        HashMap<const void*, NotifyingKey> notifyingKeys;
    };

    Class notifying = Nil;  // Locking: Runtime.
    GuardedMember<Tables> tables;
};

Guarded<HashMap<Class, ObservedClass>>& observedClasses() {
    static Undying<Guarded<HashMap<Class, ObservedClass>>> table;
    return *table;
}

Guarded<HashMap<SEL>>& namesOfOverrides() {
    static Undying<Guarded<HashMap<SEL>>> table;
    return *table;
}

constinit bool isAnyClassNotifying = false;  // Locking: Runtime.

ObservedClass* findObservedClass(Class original) noexcept {
    return observedClasses().lock()->find(original);
}

ObservedClass& observedClass(Class original) {
    return (*observedClasses().lock())[original];
}

std::vector<Key> notifyingKeysOf(Class original) {
    std::vector<Key> keys;
    const auto tables = observedClass(original).tables.lock();
    for (const auto& entry : tables->notifyingKeys) {
        keys.push_back(entry.value.key);
    }
    return keys;
}

/// A key that names nothing yet may get a setter later, but it may as well be data, and there may
/// be no end of such keys.
bool isWorthKeeping(Class cls, const Key& key) {
    constexpr std::size_t plenty = 256;
    if (!key.isCounted() || findGetter(cls, key) || findSetter(cls, key)) {
        return true;
    }
    auto& tables = observedClass(cls).tables;
    return !hasKeysOfItsOwn(cls) && tables.lock()->traits.size() < plenty;
}

KeyTraits askForTraits(Class cls, const Key& key) {
    KeyTraits traits;
    if (cls->isMeta() ||
        !class_respondsToSelector(cls->getIsa(), "automaticallyNotifiesObserversForKey:"_sel)) {
        return traits;
    }
    const String name(nameOf(key));
    traits.isAutomatic =
        !cls->hasAny(ClassFlag::Immortal) &&
        sendMessage<BOOL>(cls, "automaticallyNotifiesObserversForKey:"_sel, toId(name));
    const Ref<Object> paths =
        sendForObject(cls, "keyPathsForValuesAffectingValueForKey:"_sel, toId(name));
    std::vector<KeyPath> dependsOn;
    for (const Ref<Object>& path : elementsOf(toId(paths))) {
        for (const Key& each : dependsOn.emplace_back(parseKeyPath(textOfKey(toId(path))))) {
            each.keepForEver();
        }
        if (dependsOn.back().front() == key) {
            refuse(ErrorKind::Inconsistency,
                   "{} says that its key '{}' depends on itself, through '{}'", cls->name(),
                   nameOf(key), textOfKey(toId(path)));
        }
    }
    if (!dependsOn.empty()) {
        traits.dependsOn = std::make_shared<const std::vector<KeyPath>>(std::move(dependsOn));
    }
    return traits;
}

KeyTraits searchTraits(Class cls, const Key& key) {
    Class original = originalClass(cls);
    auto& tables = observedClass(original).tables;
    if (const auto locked = tables.lock();
        const KeyTraits* known = locked->traits.find(key.address())) {
        return *known;
    }
    KeyTraits asked = askForTraits(original, key);
    if (!isWorthKeeping(original, key)) {
        return asked;
    }
    key.keepForEver();
    const auto locked = tables.lock();
    const KeyTraits* raced = locked->traits.find(key.address());
    return raced != nullptr ? *raced : locked->traits[key.address()] = asked;
}

/// The registrations go later, with the associated objects: one of those may still remove its own.
void deallocObserved(id self, SEL selector) {
    Class original = originalClass(notifyingClassIn(self->getIsa()));
    callImp(lookUpImpOrForward({self, selector, original}), self, selector);
}

/// A dictionary's entries are its properties, so its two primitives are setters of any key.
template <class... Arguments>
void changeEntry(id self, SEL selector, id key, Arguments... arguments) {
    Class notifying = notifyingClassIn(self->getIsa());
    Class original = notifying != Nil ? originalClass(notifying) : self->getIsa();
    const auto store = [&] {
        callImp(lookUpImpOrForward({self, selector, original}), self, selector, arguments..., key);
    };
    reportingErrors([&] {
        isInstance(key, NSStringClass) ? changeIfAutomatic(self, keyOf(key), {}, nullptr, store)
                                       : store();
    });
}

void addEntryOverrides(NewMethods& methods) {
    const auto set = [](id self, SEL cmd, id value, id key) { changeEntry(self, cmd, key, value); };
    const auto remove = [](id self, SEL cmd, id key) { changeEntry(self, cmd, key); };
    const auto removeAll = [](id self, SEL) {
        sendMessage(self, "removeObjectsForKeys:"_sel, toId(sendForObject(self, "allKeys"_sel)));
    };
    methods.add("setObject:forKey:"_sel, reinterpret_cast<IMP>(+set),
                internSignature("v32@0:8@16@24"));
    methods.add("removeObjectForKey:"_sel, reinterpret_cast<IMP>(+remove),
                internSignature("v24@0:8@16"));
    methods.add("removeAllObjects"_sel, reinterpret_cast<IMP>(+removeAll),
                internSignature("v16@0:8"));
}

Class notifyingSubclass(Class original) {
    ObservedClass& observed = observedClass(original);
    const LockedClass locked(original);
    if (observed.notifying == Nil) {
        const bool isDictionary = original->isSubclassOf(&NSMutableDictionaryClass);
        NewMethods methods(isDictionary ? 6 : 3);
        if (isDictionary) {
            addEntryOverrides(methods);
        }
        methods.add("class"_sel, reinterpret_cast<IMP>(classBehindHiddenSubclass),
                    internSignature("#16@0:8"));
        methods.add("dealloc"_sel, reinterpret_cast<IMP>(deallocObserved),
                    internSignature("v16@0:8"));
        methods.add("_isKVOA"_sel, reinterpret_cast<IMP>(+[](id, SEL) { return true; }),
                    internSignature("B16@0:8"));
        Class cls = allocateHiddenSubclass(original, "NSKVONotifying_" + locked->name);
        registerClass(cls);
        methods.attachTo(cls);
        observed.notifying = cls;
        isAnyClassNotifying = true;
    }
    return observed.notifying;
}

/// Calls `visit(method, mutator)` for the key's setter and mutators, as `find(pattern)` finds them.
template <class Find, class Visit>
void forEachMethodToOverride(const Find& find, const Visit& visit) {
    for (const std::string_view pattern : setterPatterns) {
        if (Method setter = find(pattern)) {
            visit(setter, nullptr);
            break;
        }
    }
    for (const Mutator& mutator : mutators()) {
        if (Method method = find(mutator.pattern)) {
            visit(method, &mutator);
        }
    }
}

/// Locking: the caller holds Runtime.
void attachOverride(Class notifying, SEL name, const Override& entry) {
    auto& tables = observedClass(notifying->superclass).tables;
    Method own = findOwnMethod(notifying, name);
    if (own == nullptr) {
        NewMethods methods(1);
        notifying->data()->methods.makeRoom();
        methods.add(name, entry.imp, *entry.signature);
        (*namesOfOverrides().lock())[name];
        tables.lock()->overrides[name] = entry;
        forgetAnswersAbout(notifying->superclass);
        return methods.attachTo(notifying);
    }
    // Another method of that name has taken the real one's place, and it takes other types.
    Override* known = tables.lock()->overrides.find(name);
    if (known != nullptr && known->signature != entry.signature && known->imp == own->imp) {
        tables.lock()->overrides[name] = entry;
        forgetAnswersAbout(notifying->superclass);
        setImplementation(own, entry.imp, *entry.signature);
    }
}

/// For the methods that there are now: no resolver is asked. Locking: the caller holds Runtime.
void updateOverrides(Class notifying, const Key& key) {
    forEachMethodToOverride(
        [&](std::string_view pattern) {
            return findMethod(notifying->superclass, findSelector(nameFor(pattern, key)));
        },
        [&](Method method, const Mutator* mutator) {
            if (std::optional<Override> entry = describeOverride(method, key, mutator)) {
                entry->imp = notifyingImp(*entry);
                attachOverride(notifying, method->name(), *entry);
            }
        });
}

void addOverrides(Class notifying, const Key& key) {
    Class original = notifying->superclass;
    auto& tables = observedClass(original).tables;
    // The key is listed first, so that a setter which another thread adds meanwhile is not missed.
    const bool isKept = !key.isCounted();
    if (isKept) {
        const auto locked = tables.lock();
        NotifyingKey& listed = locked->notifyingKeys[key.address()];
        if (listed.hasOverrides) {
            return;
        }
        listed.key = key;
    }
    forEachMethodToOverride(
        [&](std::string_view pattern) { return methodFor(original, pattern, key); },
        [&](Method method, const Mutator* mutator) {
            std::optional<Override> entry = [&] {
                const LockedClass locked(original);
                return describeOverride(method, key, mutator);
            }();
            if (entry) {
                entry->imp = quickestNotifyingImp(*entry);
                const LockedClass locked(notifying);
                attachOverride(notifying, method->name(), *entry);
            }
        });
    if (isKept) {
        tables.lock()->notifyingKeys[key.address()].hasOverrides = true;
    }
}

Class searchClassThatNotifies(Class cls, const Key& key) {
    if (!traitsOf(cls, key).isAutomatic) {
        return cls;
    }
    Class present = notifyingClassIn(cls);
    Class notifying = present != Nil ? present : notifyingSubclass(cls);
    addOverrides(notifying, key);
    initializeIfNeeded(notifying);
    return present != Nil ? cls : notifying;
}

ClassOverride searchOverride(Class cls, SEL selector) {
    const ClassStamp stamp = ClassStamp::of(cls);
    Class notifying = notifyingClassIn(cls);
    Class original = notifying != Nil ? notifying->superclass.load() : cls;
    ObservedClass* observed = findObservedClass(original);
    if (observed == nullptr) {
        return {};
    }
    const IMP imp = isTracing() ? nullptr : lookUpImpQuietly(original, selector);
    const auto tables = observed->tables.lock();
    const Override* entry = tables->overrides.find(selector);
    return entry != nullptr ? ClassOverride{*entry, original, imp, stamp} : ClassOverride{};
}

}  // namespace

ClassOverride findOverride(Class cls, SEL selector) {
    return remembered<searchOverride>(cls, selector);
}

bool isNameOfOverride(SEL selector) {
    return namesOfOverrides().lock()->find(selector) != nullptr;
}

void overrideIfObserved(Method method) noexcept {
    const std::string_view name = nameOf(method->name());
    if (!isAnyClassNotifying || !name.ends_with(':') || isNotifying(method->owner)) {
        return;
    }
    try {
        forEachInSubtree(method->owner, [&](Class cls) {
            if (!isNotifying(cls)) {
                return;
            }
            for (const Key& key : notifyingKeysOf(cls->superclass)) {
                if (name.find(std::string_view(nameOf(key)).substr(1)) != std::string_view::npos) {
                    updateOverrides(cls, key);
                }
            }
        });
    } catch (const std::bad_alloc&) {
        log("there is no memory to make the new method {} notify observers", name);
    }
}

void forgetObservedClass(Class cls) noexcept {
    observedClasses().lock()->take(cls);
}

bool forgetTraits(Class cls, const Key& key) {
    bool wasAsked = false;
    const LockedClass locked(cls);
    forEachInSubtree(cls, [&](Class each) {
        if (ObservedClass* observed = findObservedClass(each)) {
            const auto forgotten = observed->tables.lock()->traits.take(key.address());
            wasAsked |= forgotten != nullptr;
        }
    });
    forgetAnswersAbout(cls);
    return wasAsked;
}

void forgetRemovedKeys(Class original) {
    ObservedClass* observed = findObservedClass(original);
    if (observed == nullptr) {
        return;
    }
    forgetAnswersAbout(original);
    std::vector<SEL> removed;
    {
        const auto tables = observed->tables.lock();
        HashMap<const void*, KeyTraits> forgotten;
        tables->traits.moveAllTo(forgotten);
        for (const auto& entry : tables->overrides) {
            if (findMethod(original, entry.key) == nullptr) {
                removed.push_back(entry.key);
            }
        }
        for (SEL name : removed) {
            tables->overrides.take(name);
        }
    }
    for (SEL name : removed) {
        while (Method method = findOwnMethod(observed->notifying, name)) {
            removeMethod(method);
        }
    }
    for (const Key& key : notifyingKeysOf(original)) {
        updateOverrides(observed->notifying, key);
    }
}

KeyTraits traitsOf(Class cls, const Key& key) {
    return remembered<searchTraits>(cls, key);
}

Class classThatNotifies(Class cls, const Key& key) {
    return remembered<searchClassThatNotifies>(cls, key);
}

Class classThatNotifiesLike(Class model, Class cls) {
    for (const Key& key : notifyingKeysOf(model->superclass)) {
        cls = classThatNotifies(cls, key);
    }
    return cls;
}

}  // namespace miniobjc::runtime
