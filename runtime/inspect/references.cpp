#include "inspect/references.hpp"

#include <bit>
#include <cstring>
#include <map>
#include <set>

#include <miniobjc/scopes.hpp>

#include "calls/method_shape.hpp"
#include "core/classes/registry.hpp"
#include "core/cxx/definition_checks.hpp"
#include "core/cxx/unsettled.hpp"
#include "core/lifetime/associations.hpp"
#include "reflection/parts.hpp"
#include "values/held_objects.hpp"
#include "values/value_class.hpp"

namespace miniobjc::runtime {
namespace {

using References = std::vector<HeldReference>;
using detail::Source;

/// What gives no sign that it retains is taken not to.
void add(References& found, std::string label, id target, Hold hold) {
    if (target != nil) {
        found.push_back({std::move(label), target, hold != Hold::Unknown ? hold : Hold::Unsafe});
    }
}

id wordAt(const void* start, std::size_t offset) noexcept {
    id word = nil;
    std::memcpy(static_cast<void*>(&word), static_cast<const char*>(start) + offset, sizeof(id));
    return word;
}

// ---- Inside values

/// Whether `isWanted(type, isBehindGetter)` for the type or any within it, which may be itself.
template <class Predicate>
bool hasWithin(const ValueType& whole, const Predicate& isWanted) {
    std::set<std::pair<const void*, bool>> seen;
    for (std::vector open{std::pair(whole, false)}; !open.empty();) {
        const auto [type, isBehindGetter] = open.back();
        open.pop_back();
        if (isWanted(type, isBehindGetter)) {
            return true;
        }
        if (type.code() != '{' || !seen.emplace(type.cxxType(), isBehindGetter).second) {
            continue;
        }
        if (const auto definition = definitionOf(type)) {
            for (const StructField& field : definition->fields) {
                open.emplace_back(ValueType::ofCxx(*field.type), isBehindGetter || !field.isStored);
            }
        } else if (const detail::Composition* composition = findComposition(type)) {
            for (std::size_t index = 0; index < composition->typeCount; ++index) {
                open.emplace_back(ValueType::ofCxx(composition->typeAt(index)), isBehindGetter);
            }
        }
    }
    return false;
}

bool mayHoldObjects(const ValueType& whole) {
    return hasWithin(whole,
                     [](const ValueType& type, bool) { return findHolder(type) != nullptr; });
}

bool mayHideObjects(const ValueType& whole) {
    return hasWithin(whole, [](const ValueType& type, bool isBehindGetter) {
        return isBehindGetter && findHolder(type) != nullptr;
    });
}

std::string labelOf(const PartView& part, TypeKind whole) {
    if (part.field != nullptr) {
        return "." + part.field->name;
    }
    if (part.key != nullptr) {
        return part.key->type.is(detail::typeInfo<std::string>)
                   ? fmt::format("[{:?}]", *static_cast<const std::string*>(part.key->value))
                   : ".(value)";
    }
    const bool isWrapper = whole == TypeKind::Optional || whole == TypeKind::Variant;
    return isWrapper ? "" : fmt::format("[{}]", part.index);
}

/// Memory that may have a reference in it for good, unlike a getter's result.
struct Bytes {
    const void* start;
    std::size_t size;
};

/// The getter that a value has come from. A Ref that it returns may be a Weak that it has locked.
struct Getter {
    Bytes owner;
    bool hasSetter;

    bool keepsAlive(id target) const {
        const bool hasWeaks = detail::isInMemory(target) && target->isa.load().weakly_referenced;
        const std::size_t identity = hasWeaks ? std::hash<Weak<Object>>()(retained(target)) : 0;
        for (std::size_t at = 0; at + sizeof(id) <= owner.size; at += sizeof(id)) {
            const bool isWeak = hasWeaks && at + sizeof(detail::WeakSlot) <= owner.size &&
                                wordAt(owner.start, at + sizeof(id)) == std::bit_cast<id>(identity);
            if (wordAt(owner.start, at) == target && !isWeak) {
                return true;
            }
        }
        return hasSetter && !hasWeaks;
    }
};

class ValueSearch {
public:
    ValueSearch(References& found, Getters getters) : found_(found), getters_(getters) {}

    void search(const ValueType& type, const void* value, const std::string& label,
                const Getter* from = nullptr) {
        if (const detail::Composition* holder = findHolder(type)) {
            id target = wordAt(value, 0);
            const Hold hold = holdOf(ownershipOf(holder->storage));
            if (from == nullptr || (hold == Hold::Strong && from->keepsAlive(target))) {
                add(found_, label, target, hold);
            }
        } else if (isWorthSearching(type)) {
            const TypeKind kind = kindOf(type);
            const auto visit = [&](const PartView& part) {
                if (part.key != nullptr) {
                    search(part.key->type, part.key->value, label + ".(key)", from);
                }
                const bool isComputed = part.field != nullptr && !part.field->isStored;
                const Getter getter{{value, type.size()},
                                    isComputed && part.field->write != nullptr};
                search(part.type, part.value, label + labelOf(part, kind),
                       isComputed && from == nullptr ? &getter : from);
            };
            forEachPart(type, value, visit, getters_);
        }
    }

private:
    /// So that a million floats are not visited one by one.
    bool isWorthSearching(const ValueType& type) {
        const auto [entry, isNew] = mayHold_.try_emplace(type.cxxType());
        if (isNew) {
            entry->second = mayHoldObjects(type);
        }
        return entry->second;
    }

    References& found_;
    Getters getters_;
    std::map<const void*, bool> mayHold_;
};

// ---- In an object

std::string labelOf(const objc_ivar& ivar) {
    return "." + ivar.name.substr(ivar.name.starts_with('_') ? 1 : 0);
}

/// ".child" for the ivar _child, and ".pair+8" for a word inside a struct or an array.
std::string labelAt(const class_rw_t& data, std::size_t offset) {
    for (const objc_ivar& ivar : data.ivars) {
        if (offset >= ivar.offset && offset < ivar.offset + ivar.size) {
            return offset == ivar.offset
                       ? labelOf(ivar)
                       : fmt::format("{}+{}", labelOf(ivar), offset - ivar.offset);
        }
    }
    return fmt::format("+{}", offset);
}

/// Without ARC, all that says that an ivar owns its object is a `retain` or `copy` property.
bool isOwnedByProperty(const class_rw_t& data, const objc_ivar& ivar) {
    return std::ranges::any_of(attributesBehind(ivar, data), [](const std::string& letters) {
        return letters.find_first_of("&C") != std::string::npos;
    });
}

bool isCompound(const objc_ivar& ivar) noexcept {
    return ivar.cxxType != nullptr && ivar.cxxType->code == '{';
}

void addOwnReferences(id object, Class cls, References& found) {
    const class_rw_t& data = *cls->data();
    for (const OwnedWord& word : data.ownedWords) {
        add(found, labelAt(data, word.offset), wordAt(object, word.offset), holdOf(word.ownership));
    }
    for (const objc_ivar& ivar : data.ivars) {
        if (isCompound(ivar) && !isUnsettled(object)) {  // An unbuilt map cannot be walked.
            ValueSearch(found, Getters::Skip)
                .search(ValueType::ofCxx(*ivar.cxxType), ivar.in<void>(object), labelOf(ivar));
        } else if (ivar.type.starts_with('@') && ivar.size >= sizeof(id) && ivar.offset != 0 &&
                   std::ranges::count(data.ownedWords, ivar.offset, &OwnedWord::offset) == 0) {
            const bool isOwned =
                ivar.ownership == Ownership::Unknown && isOwnedByProperty(data, ivar);
            add(found, labelOf(ivar), wordAt(object, ivar.offset),
                isOwned ? Hold::Strong : holdOf(ivar.ownership));
        }
    }
    if (const ListReferences list = heldObjectsOf(cls)) {
        StrongReferences held;
        list(object, held);
        for (StrongReference& each : held) {
            add(found, std::move(each.label), each.target, Hold::Strong);
        }
    }
}

/// Its members may not be built yet, or may be gone.
bool isWhole(id object) {
    return detail::isInMemory(object) && object->getIsa() != Nil &&
           !_objc_rootIsDeallocating(object);
}

struct Suspect {
    std::string name;
    ValueType type;
    Source source;
    bool hasSetter;
    Method getter;
};

/// The properties that may have a strong reference which referencesOf does not see.
std::vector<Suspect> suspectsOf(id object) {
    std::vector<Suspect> suspects;
    if (!isWhole(object) || isUnsettled(object)) {
        return suspects;
    }
    const std::lock_guard guard(runtimeLock);
    for (Class cls = object->getIsa(); cls != Nil; cls = cls->superclass) {
        for (const CxxProperty& property : cls->data()->cxxProperties) {
            const ValueType type = ValueType::ofCxx(*property.type);
            if (property.source == Source::Member
                    ? mayHideObjects(type)
                    : property.storage == detail::Storage::Strong || mayHoldObjects(type)) {
                suspects.push_back({property.name, type, property.source, property.hasSetter,
                                    findOwnMethod(cls, internSelector(property.name))});
            }
        }
    }
    return suspects;
}

void searchBehind(id object, const Suspect& suspect, References& found) {
    SEL name = suspect.getter->name();
    const AutoreleasePool pool;
    objc_retain(suspect.type.isObject() && consumesReceiver(name) ? object : nil);
    ValueBuffer value(suspect.type);
    value.fill([&](void* memory) {
        MethodShape::of(*suspect.getter->signature)
            .call(suspect.getter->imp, object, name, memory, nullptr);
    });
    const Getter getter{{object, class_getInstanceSize(object->getIsa())}, suspect.hasSetter};
    const Getter* from = suspect.source == Source::Computed ? &getter : nullptr;
    const bool isObject = suspect.type.isObject();
    const Ref<Object> owned =
        detail::adoptId(isObject && returnsRetained(name) ? wordAt(value.data(), 0) : nil);
    ValueSearch(found, Getters::Call)
        .search(isObject ? ValueType::ofCxx(detail::reflectedTypeInfo<Ref<Object>>) : suspect.type,
                value.data(), "." + suspect.name, from);
}

}  // namespace

Hold holdOf(Ownership ownership) noexcept {
    return ownership == Ownership::Strong       ? Hold::Strong
           : ownership == Ownership::Weak       ? Hold::Weak
           : ownership == Ownership::Unretained ? Hold::Unsafe
                                                : Hold::Unknown;
}

std::vector<std::string> attributesBehind(const objc_ivar& ivar, const class_rw_t& data) {
    std::vector<std::string> found;
    for (const objc_property& property : data.properties) {
        std::string letters;
        bool isOfIvar = false;
        for (const auto& [name, value] : parseAttributes(property.attributes)) {
            letters += name.size() == 1 ? name : "";
            isOfIvar |= name == "V" && value == ivar.name;
        }
        if (isOfIvar) {
            found.push_back(std::move(letters));
        }
    }
    return found;
}

std::vector<HeldReference> referencesOf(id object) {
    References found;
    if (!isWhole(object)) {
        return found;
    }
    for (const AssociationEntry& entry : associationsOf(object)) {
        add(found, ".(association)", entry.value, entry.ownsValue ? Hold::Strong : Hold::Unsafe);
    }
    const std::lock_guard guard(runtimeLock);
    for (Class cls = object->getIsa(); cls != Nil; cls = cls->superclass) {
        addOwnReferences(object, cls, found);
    }
    return found;
}

bool hasGettersOfObjects(id object) {
    return !suspectsOf(object).empty();
}

std::vector<HeldReference> referencesBehindGetters(id object) {
    References found;
    for (const Suspect& suspect : suspectsOf(object)) {
        try {
            if (suspect.getter != nullptr) {
                searchBehind(object, suspect, found);
            }
        } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
            // A getter that cannot answer just now is no reason to give no report.
        }
    }
    std::erase_if(found, [](const auto& each) { return each.hold != Hold::Strong; });
    return found;
}

}  // namespace miniobjc::runtime
