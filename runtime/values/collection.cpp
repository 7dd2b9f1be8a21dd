#include "values/collection.hpp"

#include "startup.hpp"

MINIOBJC_BUILTIN_CLASS(NSEnumerator);

namespace miniobjc::runtime {
namespace {

constexpr int deepestNesting = 200;
constinit thread_local const Visit* innermostVisit = nullptr;

constinit objc_class snapshotClass{};
constinit objc_class snapshotMetaclass{};

struct SnapshotEnumerator : Object {
    Elements elements;
    std::size_t next = 0;
};

id initWithElements(id self, const Elements& elements) {
    return sendMessage<id>(self, "initWithObjects:count:"_sel, idsOf(elements), elements.size());
}

id initWithObjects(id self, SEL /*cmd*/, id first, ...) {
    std::va_list rest;
    va_start(rest, first);
    const Elements elements = elementsOf(first, rest);
    va_end(rest);
    return initWithElements(self, elements);
}

id collectionWithObjects(Class self, SEL /*cmd*/, id first, ...) {
    std::va_list rest;
    va_start(rest, first);
    const Elements elements = elementsOf(first, rest);
    va_end(rest);
    return autoreleased(makeCollection(*self, elements));
}

void performOnEach(id self, SEL selector, id argument) {
    requireNonNull(selector, "makeObjectsPerformSelector: the selector");
    for (const Ref<Object>& element : elementsOf(self)) {
        sendMessage(toId(element), selector, argument);
    }
}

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
    BuiltinClass(snapshotClass, snapshotMetaclass, "__NSSnapshotEnumerator", &NSEnumeratorClass)
        .instancesAre(detail::describeClass<SnapshotEnumerator, Object>())
        .method("nextObject", [](id self, SEL) {
            auto& enumerator = detail::selfAs<SnapshotEnumerator>(self);
            return enumerator.next < enumerator.elements.size()
                       ? toId(enumerator.elements[enumerator.next++])
                       : nil;
        });
}

Elements elementsOf(id collection) {
    Elements elements;
    NSFastEnumerationState state{};
    id buffer[16];
    while (const auto count =
               sendMessage<NSUInteger>(collection, "countByEnumeratingWithState:objects:count:"_sel,
                                       &state, +buffer, std::size(buffer))) {
        for (NSUInteger index = 0; index < count; ++index) {
            elements.push_back(retained(state.itemsPtr[index]));
        }
    }
    return elements;
}

Elements elementsOf(MethodCall call, id argument, objc_class& cls) {
    if (argument != nil) {
        call.requireInstance(argument, cls);
    }
    return elementsOf(argument);
}

Elements elementsOf(MethodCall call, const id* objects, NSUInteger count) {
    if (objects == nullptr && count > 0) {
        call.fail(ErrorKind::InvalidArgument,
                  fmt::format("pointer to objects array is NULL but length is {}", count));
    }
    Elements elements;
    for (NSUInteger index = 0; index < count; ++index) {
        if (objects[index] == nil) {
            call.fail(ErrorKind::InvalidArgument,
                      fmt::format("attempt to insert nil object from objects[{}]", index));
        }
        elements.push_back(retained(objects[index]));
    }
    return elements;
}

Elements elementsOf(id first, std::va_list rest) {
    Elements elements;
    for (id object = first; object != nil; object = va_arg(rest, id)) {
        elements.push_back(retained(object));
    }
    return elements;
}

Ref<Object> makeCollection(objc_class& cls, const Elements& elements) {
    return detail::adoptId(initWithElements(objc_alloc(&cls), elements));
}

Ref<Object> makeEnumerator(Elements elements) {
    Ref<SnapshotEnumerator> enumerator = make<SnapshotEnumerator>();
    enumerator->elements = std::move(elements);
    return enumerator;
}

Elements sortedUsingSelector(const Elements& elements, SEL selector) {
    requireNonNull(selector, "sorting: the selector");
    return sorted(elements,
                  [&](id one, id other) { return sendMessage<NSInteger>(one, selector, other); });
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

void addElementMethods(BuiltinClass& cls, const std::string& noun) {
    cls.classMethod(noun, factory<"init">)
        .classMethod(noun + "WithObject:",
                     [](Class self, SEL, id object) {
                         return autoreleased(makeCollection(*self, {retained(object)}));
                     })
        .classMethod(noun + "WithObjects:", collectionWithObjects)
        .classMethod(noun + "WithObjects:count:",
                     factory<"initWithObjects:count:", const id*, NSUInteger>)
        .classMethod(noun + "WithArray:", factory<"initWithArray:", id>)
        .method("initWithObjects:count:",
                [](id self, SEL cmd, const id*, NSUInteger) -> id {
                    const Ref<Object> allocated = detail::adoptId(self);
                    MethodCall{self, cmd}.failAsAbstract();
                })
        .method("initWithObjects:", initWithObjects)
        .method("initWithArray:",
                [](id self, SEL cmd, id array) {
                    const auto read = [&] { return elementsOf({self, cmd}, array, NSArrayClass); };
                    return initWithElements(self, orRelease(self, read));
                })
        .method("count", abstractMethod<NSUInteger>)
        .method("hash", [](id self, SEL) { return countOf(self); })
        .method("makeObjectsPerformSelector:",
                [](id self, SEL, SEL selector) { performOnEach(self, selector, nil); })
        .method("makeObjectsPerformSelector:withObject:",
                [](id self, SEL, SEL selector, id argument) {
                    performOnEach(self, selector, argument);
                });
}

void addGrowthMethods(BuiltinClass& cls, const std::string& noun) {
    cls.classMethod(noun + "WithCapacity:", factory<"initWithCapacity:", NSUInteger>)
        .method("initWithCapacity:", initIgnoringCapacity)
        .method("initWithObjects:count:",
                [](id self, SEL cmd, const id* objects, NSUInteger count) {
                    const auto read = [&] { return elementsOf({self, cmd}, objects, count); };
                    const Elements elements = orRelease(self, read);
                    Ref<Object> collection = detail::adoptId(sendMessage<id>(self, "init"_sel));
                    addAll(toId(collection), elements);
                    return handedOver(std::move(collection));
                })
        .method("addObject:", abstractMethod<void, id>)
        .method("addObjectsFromArray:", [](id self, SEL cmd, id array) {
            addAll(self, elementsOf({self, cmd}, array, NSArrayClass));
        });
}

void addAll(id collection, const Elements& elements) {
    for (const Ref<Object>& element : elements) {
        sendMessage(collection, "addObject:"_sel, toId(element));
    }
}

Visit::Visit(id collection, id other)
    : collection_(collection),
      other_(other),
      outer_(innermostVisit),
      depth_(outer_ != nullptr ? outer_->depth_ + 1 : 1) {
    if (depth_ > deepestNesting) {
        refuse(ErrorKind::InvalidArgument,
               "collections that are nested more than {} deep cannot be described or compared",
               deepestNesting);
    }
    innermostVisit = this;
}

Visit::~Visit() {
    innermostVisit = outer_;
}

bool Visit::isRepeat() const noexcept {
    for (const Visit* visit = outer_; visit != nullptr; visit = visit->outer_) {
        if (visit->collection_ == collection_ && visit->other_ == other_) {
            return true;
        }
    }
    return false;
}

}  // namespace miniobjc::runtime
