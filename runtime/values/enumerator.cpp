// NSEnumerator is written on -nextObject.
#include "startup.hpp"
#include "values/collection.hpp"

MINIOBJC_BUILTIN_CLASS(NSEnumerator);

namespace miniobjc::runtime {
namespace {

constinit ClassPair snapshotEnumerator;

struct SnapshotEnumerator : Object {
    std::function<id()> next;
};

}  // namespace

void installEnumerator() {
    BuiltinClass(NSEnumeratorClass, NSEnumeratorMetaclass, "NSEnumerator", &NSObjectClass)
        .method("nextObject", abstractMethod<id>)
        .method("allObjects",
                [](id self, SEL) {
                    return autoreleased(makeCollection(NSArrayClass, elementsOf(self)));
                })
        .method("countByEnumeratingWithState:objects:count:",
                [](id self, SEL, NSFastEnumerationState* state, id* buffer, NSUInteger room) {
                    return enumerateThrough(self, "self"_sel, state, buffer, room);
                });
    snapshotEnumerator.defineAs<SnapshotEnumerator>("__NSSnapshotEnumerator", NSEnumeratorClass)
        .method("nextObject",
                [](SnapshotEnumerator* self, SEL) { return self->next ? self->next() : nil; });
}

Ref<Object> makeEnumerator(std::function<id()> next) {
    Ref<SnapshotEnumerator> enumerator = make<SnapshotEnumerator>();
    enumerator->next = std::move(next);
    return enumerator;
}

Ref<Object> makeEnumerator(Elements elements) {
    return makeEnumerator([elements = std::move(elements), at = std::size_t{0}]() mutable {
        return at < elements.size() ? toId(elements[at++]) : nil;
    });
}

NSUInteger enumerateThrough(id self, SEL source, NSFastEnumerationState* state, id* buffer,
                            NSUInteger room) {
    // One at a time, so that a loop that breaks has taken no more than it saw.
    return fillBatch(state, buffer, std::min<NSUInteger>(room, 1), nullptr, [&] {
        if (state->state == 0) {
            state->state = reinterpret_cast<unsigned long>(sendMessage<id>(self, source));
        }
        return sendMessage<id>(reinterpret_cast<id>(state->state), "nextObject"_sel);
    });
}

}  // namespace miniobjc::runtime
