// Compiled without ARC, which would retain what may not be an object.
#include "frameworks/Foundation/pointer_table.hpp"

#import <objc/objc-arc.h>

#include <algorithm>

#include <miniobjc/scopes.hpp>

#include "frameworks/Foundation/support.hpp"

namespace miniobjc::frameworks {
namespace {

constexpr NSPointerFunctionsOptions memoryBits = 0xff;
constexpr NSPointerFunctionsOptions personalityBits = 0xff00;

bool isWeak(NSPointerFunctionsOptions options) {
    return (options & memoryBits) == NSPointerFunctionsWeakMemory ||
           (options & memoryBits) == NSPointerFunctionsZeroingWeakMemory;
}

bool goesByValue(NSPointerFunctionsOptions options) {
    return (options & personalityBits) == NSPointerFunctionsObjectPersonality;
}

bool isObject(NSPointerFunctionsOptions options) {
    return goesByValue(options) ||
           (options & personalityBits) == NSPointerFunctionsObjectPointerPersonality;
}

bool isStrong(NSPointerFunctionsOptions options) {
    return (options & memoryBits) == NSPointerFunctionsStrongMemory && isObject(options);
}

/// A reference of our own, which does not wait for the pool.
Ref<Object> loadWeak(id* variable) {
    return Ref<Object>::adopt(reinterpret_cast<Object*>(objc_loadWeakRetained(variable)));
}

}  // namespace

HeldPointer::HeldPointer(id pointer, NSPointerFunctionsOptions options) : options_(options) {
    if (isWeak(options)) {
        objc_initWeak(&pointer_, pointer);
    } else if (isStrong(options)) {
        pointer_ =
            (options & NSPointerFunctionsCopyIn) != 0 ? [pointer copy] : objc_retain(pointer);
    } else {
        pointer_ = pointer;
    }
}

HeldPointer::~HeldPointer() {
    if (isWeak(options_)) {
        objc_destroyWeak(&pointer_);
    } else if (isStrong(options_)) {
        objc_release(pointer_);
    }
}

id HeldPointer::get() {
    return isWeak(options_) ? objc_loadWeak(&pointer_) : pointer_;
}

bool HeldPointer::isNull() {
    return isWeak(options_) ? !loadWeak(&pointer_) : pointer_ == nil;
}

id HeldPointer::owned() const {
    return isStrong(options_) ? pointer_ : nil;
}

bool HeldPointer::matches(id other) {
    const Ref<Object> alive = isWeak(options_) ? loadWeak(&pointer_) : nullptr;
    id held = isWeak(options_) ? asId(alive.get()) : pointer_;
    return held == other || (held != nil && goesByValue(options_) && [other isEqual:held]);
}

void HeldPointer::swap(HeldPointer& other) {
    if (isWeak(options_)) {
        const Ref<Object> mine = loadWeak(&pointer_);
        objc_storeWeak(&pointer_, asId(loadWeak(&other.pointer_).get()));
        objc_storeWeak(&other.pointer_, asId(mine.get()));
    } else {
        std::swap(pointer_, other.pointer_);
    }
}

bool PointerTable::isAlive(Entry& entry) const {
    return !(isWeak(keyOptions) && entry.key.isNull()) &&
           !(isWeak(valueOptions) && entry.value.isNull());
}

NSUInteger PointerTable::hashOf(id key) const {
    return goesByValue(keyOptions) ? [key hash] : reinterpret_cast<NSUInteger>(key);
}

auto PointerTable::locate(id key, NSUInteger hash) -> Entries::iterator {
    const unsigned long before = mutations_;
    for (auto [at, end] = byHash_.equal_range(hash); at != end; ++at) {
        const bool isMatch = at->second->key.matches(key);
        if (mutations_ != before) {  // By an -isEqual: or a -dealloc, so `at` may be gone.
            return locate(key, hash);
        }
        if (isMatch) {
            return at->second;
        }
    }
    return entries_.end();
}

/// It dies with `removed`, when the table is as it should be.
void PointerTable::moveOut(Entries::iterator entry, Entries& removed) {
    auto at = byHash_.equal_range(entry->hash).first;
    while (at->second != entry) {
        ++at;
    }
    byHash_.erase(at);
    removed.splice(removed.end(), entries_, entry);
    ++mutations_;
}

NSUInteger PointerTable::count() {
    return isWeak(keyOptions) || isWeak(valueOptions)
               ? std::count_if(entries_.begin(), entries_.end(),
                               [&](Entry& each) { return isAlive(each); })
               : entries_.size();
}

id PointerTable::find(id key, Part part) {
    const auto entry = locate(key, hashOf(key));
    return entry != entries_.end() ? ((*entry).*part).get() : nil;
}

id PointerTable::oldest(Part part) {
    const auto entry =
        std::find_if(entries_.begin(), entries_.end(), [&](Entry& each) { return isAlive(each); });
    return entry != entries_.end() ? ((*entry).*part).get() : nil;
}

std::pair<std::vector<id>, std::vector<id>> PointerTable::contents() {
    std::vector<id> keys;
    std::vector<id> values;
    for (Entry& entry : entries_) {
        id key = entry.key.get();
        id value = entry.value.get();
        if ((key != nil || !isWeak(keyOptions)) && (value != nil || !hasValues)) {
            keys.push_back(key);
            values.push_back(value);
        }
    }
    return {std::move(keys), std::move(values)};
}

void PointerTable::set(id key, id value) {
    if (key == nil && (isObject(keyOptions) || isWeak(keyOptions))) {
        return;
    }
    Entries removed;
    Entries added;
    const NSUInteger hash = hashOf(key);
    // An equal key that is there already stays, in its place.
    const auto old = locate(key, hash);
    const bool isNew = old == entries_.end();
    if (!isNew && !hasValues) {
        return;
    }
    if (isNew) {
        added.emplace_back(key, value, hash, keyOptions, valueOptions);
        byHash_.emplace(hash, added.begin());
        entries_.splice(entries_.end(), added);
    } else {
        added.emplace_back(static_cast<id>(nil), value, hash, 0, valueOptions);
        old->value.swap(added.front().value);
    }
    ++mutations_;
    if (entries_.size() > 2 * sizeAfterSweep_ + 4) {
        for (auto at = entries_.begin(); at != entries_.end();) {
            if (const auto entry = at++; !isAlive(*entry)) {
                moveOut(entry, removed);
            }
        }
        sizeAfterSweep_ = entries_.size();
    }
}

void PointerTable::remove(id key) {
    Entries removed;
    if (const auto entry = locate(key, hashOf(key)); entry != entries_.end()) {
        moveOut(entry, removed);
    }
}

void PointerTable::clear() {
    const Entries removed = std::exchange(entries_, Entries());
    byHash_.clear();
    sizeAfterSweep_ = 0;
    ++mutations_;
}

void PointerTable::copyFrom(PointerTable& other) {
    const AutoreleasePool pool;
    keyOptions = other.keyOptions;
    valueOptions = other.valueOptions;
    const auto [keys, values] = other.contents();
    for (std::size_t at = 0; at < keys.size(); ++at) {
        set(keys[at], values[at]);
    }
}

NSUInteger PointerTable::enumerateKeys(NSFastEnumerationState* state) {
    return state->state == 0 ? enumerateAll(state, contents().first, &mutations_) : 0;
}

NSString* PointerTable::describe(id owner) {
    const auto shown = [](id pointer, NSPointerFunctionsOptions options) {
        return isObject(options) ? pointer : [NSString stringWithFormat:@"%p", pointer];
    };
    NSMutableString* text = [NSMutableString stringWithFormat:@"%@ {\n", [owner class]];
    const auto [keys, values] = contents();
    for (std::size_t at = 0; at < keys.size(); ++at) {
        [text appendFormat:@"[%zu] %@", at, shown(keys[at], keyOptions)];
        hasValues ? [text appendFormat:@" -> %@\n", shown(values[at], valueOptions)]
                  : [text appendString:@"\n"];
    }
    return [text stringByAppendingString:@"}\n"];
}

void PointerTable::listReferences(runtime::StrongReferences& found) const {
    for (const Entry& entry : entries_) {
        found.push_back({hasValues ? ".(key)" : ".(member)", entry.key.owned()});
        found.push_back({".(value)", entry.value.owned()});
    }
}

bool checkOptionsOfInit(id self, SEL selector, NSPointerFunctionsOptions options) {
    const NSUInteger memory = options & memoryBits;
    const NSUInteger personality = options & ~(memoryBits | NSPointerFunctionsCopyIn);
    const bool areKnown =
        (memory <= NSPointerFunctionsOpaqueMemory || isWeak(options)) &&
        (personality <= NSPointerFunctionsObjectPointerPersonality ||
         (personality == NSPointerFunctionsIntegerPersonality && !isWeak(options)));
    if (!areKnown) {
        const auto doomed = Ref<Object>::adopt(reinterpret_cast<Object*>(self));
        refuse(
            self, selector, ErrorKind::InvalidArgument,
            formatted("the options 0x%lx are not one kind of memory and one personality", options));
    }
    return areKnown;
}

NSUInteger enumerateAll(NSFastEnumerationState* state, const std::vector<id>& pointers,
                        unsigned long* mutations) {
    NSMutableData* batch = [NSMutableData dataWithBytes:pointers.data()
                                                 length:pointers.size() * sizeof(id)];
    *state = {1, static_cast<id*>(batch.mutableBytes), mutations, {}};
    return pointers.size();
}

}  // namespace miniobjc::frameworks
