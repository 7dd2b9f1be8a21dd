#include "observing/observed_class.hpp"

#include "core/base/process.hpp"
#include "core/classes/class_pair.hpp"
#include "core/classes/registry.hpp"
#include "core/lifetime/change_class.hpp"
#include "core/messaging/initialize.hpp"
#include "observing/accessor.hpp"
#include "observing/key_value_coding.hpp"
#include "observing/notifying_setters.hpp"

namespace miniobjc::runtime {
namespace {

/// Kept for the original class. Entries are never changed or removed, so they may be used unlocked.
struct ObservedClass {
    struct Tables {
        HashMap<const void*, KeyTraits> traits;
        HashMap<SEL, Override> overrides;
        HashMap<const void*, Key> notifyingKeys;
    };

    Class notifying = Nil;  // Locking: Runtime.
    GuardedMember<Tables> tables;
};

Guarded<HashMap<Class, ObservedClass>>& observedClasses() {
    static Undying<Guarded<HashMap<Class, ObservedClass>>> table;
    return *table;
}

ObservedClass* findObservedClass(Class original) noexcept {
    return observedClasses().lock()->find(original);
}

ObservedClass& observedClass(Class original) {
    return (*observedClasses().lock())[original];
}

KeyTraits askForTraits(Class cls, Key key) {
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
    for (const Ref<Object>& path : elementsOf(toId(paths))) {
        for (const Key& each : parseKeyPath(textOfKey(toId(path)))) {
            each.keepForEver();
        }
        if (traits.dependsOn.emplace_back(parseKeyPath(textOfKey(toId(path)))).front() == key) {
            refuse(ErrorKind::Inconsistency,
                   "{} says that its key '{}' depends on itself, through '{}'", cls->name(),
                   nameOf(key), textOfKey(toId(path)));
        }
    }
    return traits;
}

/// The registrations go later, with the associated objects: one of those may still remove its own.
void deallocObserved(id self, SEL selector) {
    Class original = originalClass(notifyingClassIn(self->getIsa()));
    callImp(lookUpImpOrForward({self, selector, original}), self, selector);
}

Class notifyingSubclass(Class original) {
    ObservedClass& observed = observedClass(original);
    const LockedClass locked(original);
    if (observed.notifying == Nil) {
        NewMethods methods(3);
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
    }
    return observed.notifying;
}

void addOverride(Class notifying, const DynamicMethod& original, Override entry) {
    entry.shape = original.shape;
    const IMP imp = original ? notifyingImp(entry) : nullptr;
    if (imp == nullptr) {
        return;
    }
    SEL name = original.method->name();
    const LockedClass locked(notifying);
    if (findOwnMethod(notifying, name) == nullptr) {
        NewMethods methods(1);
        locked->methods.makeRoom();
        methods.add(name, imp, original.shape->signature());
        ObservedClass& observed = observedClass(notifying->superclass);
        observed.tables.lock()->overrides[name] = entry;
        methods.attachTo(notifying);
    }
}

void addOverrides(Class notifying, Key key) {
    struct Mutator {
        std::string_view pattern;
        ChangeKind kind;
        std::size_t arguments;
        std::size_t indexArgument;
    };
    static constexpr Mutator mutators[] = {
        {"insertObject:in<Key>AtIndex:", ChangeKind::Insertion, 2, 1},
        {"insert<Key>:atIndexes:", ChangeKind::Insertion, 2, 1},
        {"removeObjectFrom<Key>AtIndex:", ChangeKind::Removal, 1, 0},
        {"remove<Key>AtIndexes:", ChangeKind::Removal, 1, 0},
        {"replaceObjectIn<Key>AtIndex:withObject:", ChangeKind::Replacement, 2, 0},
        {"replace<Key>AtIndexes:with<Key>:", ChangeKind::Replacement, 2, 0},
    };
    Class original = notifying->superclass;
    auto& tables = observedClass(original).tables;
    if (tables.lock()->notifyingKeys.find(key.address()) != nullptr) {
        return;
    }
    if (Method setter = findSetterMethod(original, key)) {
        addOverride(notifying, DynamicMethod::find(original, nameOf(setter->name()), key, 1),
                    {key});
    }
    for (const Mutator& mutator : mutators) {
        addOverride(notifying,
                    DynamicMethod::find(original, mutator.pattern, key, mutator.arguments),
                    {key, nullptr, mutator.kind, mutator.indexArgument});
    }
    if (!key.isCounted()) {
        tables.lock()->notifyingKeys[key.address()] = key;
    }
}

}  // namespace

const Override* findOverride(Class original, SEL selector) noexcept {
    ObservedClass* observed = findObservedClass(original);
    return observed != nullptr ? observed->tables.lock()->overrides.find(selector) : nullptr;
}

bool notifiesByItself(Class cls, SEL selector) noexcept {
    Class notifying = notifyingClassIn(cls);
    return notifying != Nil && findOverride(notifying->superclass, selector) != nullptr;
}

void forgetObservedClass(Class cls) noexcept {
    observedClasses().lock()->take(cls);
}

void forgetRemovedKeys(Class original) {
    ObservedClass* observed = findObservedClass(original);
    if (observed == nullptr) {
        return;
    }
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
            tables->notifyingKeys.take(tables->overrides.take(name)->value.key.address());
        }
    }
    for (SEL name : removed) {
        while (Method method = findOwnMethod(observed->notifying, name)) {
            removeMethod(method);
        }
    }
}

KeyTraits traitsOf(Class cls, Key key) {
    Class original = originalClass(cls);
    auto& tables = observedClass(original).tables;
    if (const KeyTraits* known = tables.lock()->traits.find(key.address())) {
        return *known;
    }
    KeyTraits asked = askForTraits(original, key);
    if (key.isCounted() && !findGetter(original, key) && !findSetter(original, key)) {
        return asked;  // It may be data, and there may be no end of such keys.
    }
    const auto locked = tables.lock();
    const KeyTraits* raced = locked->traits.find(key.address());
    return raced != nullptr ? *raced : locked->traits[key.address()] = std::move(asked);
}

Class classThatNotifies(Class cls, Key key) {
    Class present = notifyingClassIn(cls);
    Class notifying = present != Nil ? present : notifyingSubclass(cls);
    addOverrides(notifying, key);
    initializeIfNeeded(notifying);
    return present != Nil ? cls : notifying;
}

Class notifyingClassLike(Class model, Class original) {
    std::vector<Key> keys;
    {
        const auto tables = observedClass(model->superclass).tables.lock();
        for (const auto& entry : tables->notifyingKeys) {
            keys.push_back(entry.value);
        }
    }
    Class notifying = notifyingSubclass(original);
    for (Key key : keys) {
        addOverrides(notifying, key);
    }
    initializeIfNeeded(notifying);
    return notifying;
}

}  // namespace miniobjc::runtime
