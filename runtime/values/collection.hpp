// What arrays, dictionaries and sets have in common, and what a category on one of them needs.
//
// A method that runs a user's code for each element works on `elementsOf`, a retained snapshot, so
// that code may change the collection without harm.
#pragma once

#include <cstdarg>
#include <list>

#include "values/value_class.hpp"

MINIOBJC_DECLARE_BUILTIN_CLASS(NSArray);
MINIOBJC_DECLARE_BUILTIN_CLASS(NSMutableArray);
MINIOBJC_DECLARE_BUILTIN_CLASS(NSDictionary);
MINIOBJC_DECLARE_BUILTIN_CLASS(NSMutableDictionary);
MINIOBJC_DECLARE_BUILTIN_CLASS(NSSet);
MINIOBJC_DECLARE_BUILTIN_CLASS(NSMutableSet);
MINIOBJC_DECLARE_BUILTIN_CLASS(NSEnumerator);

namespace miniobjc::runtime {

/// The state of a for-in loop, which starts zeroed. The loop checks before each element that
/// `*mutationsPtr` is still what it was at first.
struct NSFastEnumerationState {
    unsigned long state;
    id* itemsPtr;
    unsigned long* mutationsPtr;
    unsigned long extra[5];
};

inline NSUInteger countOf(id collection) {
    return sendMessage<NSUInteger>(collection, "count"_sel);
}

inline bool areEqual(id one, id other) {
    return one == other || sendMessage<BOOL>(one, "isEqual:"_sel, other);
}

/// By fast enumeration, so of a dictionary, the keys. Of nil, none.
MINIOBJC_EXPORT Elements elementsOf(id collection);
/// The same for an argument, which must be nil or a `cls`.
MINIOBJC_EXPORT Elements elementsOf(MethodCall call, id argument, objc_class& cls);
/// Refuses nil among them.
Elements elementsOf(MethodCall call, const id* objects, NSUInteger count);
/// `first` and the arguments after it, up to nil.
Elements elementsOf(id first, std::va_list rest);

inline const id* idsOf(const Elements& elements) noexcept {
    static_assert(sizeof(Ref<Object>) == sizeof(id));
    return reinterpret_cast<const id*>(elements.data());
}

/// `cls` is an array class or a set class.
MINIOBJC_EXPORT Ref<Object> makeCollection(objc_class& cls, const Elements& elements);
MINIOBJC_EXPORT Ref<Object> makeDictionary(objc_class& cls, const Elements& keys,
                                           const Elements& values);
MINIOBJC_EXPORT Elements valuesOf(id dictionary, const Elements& keys);
MINIOBJC_EXPORT Ref<Object> makeEnumerator(Elements elements);

/// Stable. `compare(id, id)` gives an NSComparisonResult; unlike std::sort, a list's sort stays in
/// bounds even if it contradicts itself.
template <class Compare>
Elements sorted(const Elements& elements, Compare compare) {
    std::list<Ref<Object>> list(elements.begin(), elements.end());
    list.sort([&](const Ref<Object>& later, const Ref<Object>& earlier) {
        return compare(toId(earlier), toId(later)) > 0;
    });
    return {list.begin(), list.end()};
}
Elements sortedUsingSelector(const Elements& elements, SEL selector);

/// One batch of a fast enumeration. `next()` gives an element, or nil at the end. A collection that
/// does not count its changes has null for `mutations`.
template <class Next>
NSUInteger fillBatch(NSFastEnumerationState* state, id* buffer, NSUInteger room,
                     unsigned long* mutations, Next next) {
    requireNonNull(state, "fast enumeration: the state");
    requireNonNull(buffer, "fast enumeration: the buffer");
    state->itemsPtr = buffer;
    state->mutationsPtr = mutations != nullptr ? mutations : &state->extra[0];
    NSUInteger filled = 0;
    while (filled < room && (buffer[filled] = next()) != nil) {
        ++filled;
    }
    return filled;
}

/// Fast enumeration for a class that has only an NSEnumerator to offer, by the method `source`.
NSUInteger enumerateThrough(id self, SEL source, NSFastEnumerationState* state, id* buffer,
                            NSUInteger room);

/// What arrays and sets share. For "array", that is +array, +arrayWithObject: and so on, the init
/// methods that end in -initWithObjects:count:, -hash and -makeObjectsPerformSelector:.
void addElementMethods(BuiltinClass& cls, const std::string& noun);

/// The same for their mutable forms: +arrayWithCapacity:, and what is written on -addObject:.
void addGrowthMethods(BuiltinClass& cls, const std::string& noun);
void addAll(id collection, const Elements& elements);

template <objc_class& Copy>
id copyElementsAs(id self, SEL /*cmd*/, void* /*zone*/) {
    return handedOver(makeCollection(Copy, elementsOf(self)));
}

/// Marks a collection, or a pair that is being compared, as under way on this thread, since a
/// collection may contain itself. Refuses to go deeper than the stack can bear.
class Visit {
public:
    explicit Visit(id collection, id other = nil);
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit();

    bool isRepeat() const noexcept;

private:
    id collection_;
    id other_;
    const Visit* outer_;
    int depth_;
};

}  // namespace miniobjc::runtime
