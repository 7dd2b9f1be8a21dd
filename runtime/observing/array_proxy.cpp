#include "observing/proxies.hpp"

#include "observing/accessor.hpp"
#include "observing/change.hpp"
#include "observing/key_value_coding.hpp"
#include "startup.hpp"
#include "values/collection.hpp"

namespace miniobjc::runtime {
namespace {

constinit objc_class arrayProxyClass{};
constinit objc_class arrayProxyMetaclass{};
constinit objc_class mutableProxyClass{};
constinit objc_class mutableProxyMetaclass{};

/// A method for one index, or failing that, its plural form, which takes an index set.
struct IndexedMethod {
    IndexedMethod(Class cls, const Key& key, std::string_view singular, std::string_view plural,
                  std::size_t arguments)
        : method(DynamicMethod::find(cls, singular, key, arguments)), isPlural(!method) {
        method = isPlural ? DynamicMethod::find(cls, plural, key, arguments) : method;
    }

    Ref<Object> index(NSUInteger index) const {
        return isPlural ? IndexSet{index}.ref() : Number(index).ref();
    }
    Ref<Object> element(id object) const {
        return isPlural ? Array{object}.ref() : retained(object);
    }

    DynamicMethod method;
    bool isPlural;
};

IndexedMethod elementGetter(Class cls, const Key& key) {
    return {cls, key, "objectIn<Key>AtIndex:", "<key>AtIndexes:", 1};
}

struct ArrayProxy : foundation::NSArray {
    ArrayProxy(id owner, Key key) : owner(retained(owner)), key(std::move(key)) {}

    NSUInteger count() const {
        const auto counter = DynamicMethod::find(realClass(toId(owner)), "countOf<Key>", key, 0);
        return counter ? Number::from(counter.call(toId(owner))).as<NSUInteger>() : 0;
    }

    Ref<Object> at(MethodCall call, NSUInteger index) const {
        call.requireIndex(index, count());
        const IndexedMethod getter = elementGetter(realClass(toId(owner)), key);
        const Ref<Object> result = getter.method.call(toId(owner), {toId(getter.index(index))});
        return getter.isPlural ? Array::from(result)[0] : result;
    }

    Ref<Object> owner;
    Key key;
};

class MutableProxy : public foundation::NSMutableArray {
public:
    MutableProxy(id owner, Key key) : owner_(retained(owner)), key_(std::move(key)) {}

    Ref<Object> array() const { return valueForKey(toId(owner_), key_); }
    NSUInteger count() const { return countOf(toId(array())); }

    /// Whichever route it takes, observers hear of it once, and as an edit.
    void edit(MethodCall call, ChangeKind kind, NSUInteger index, id element) const {
        if (kind != ChangeKind::Removal) {
            call.requireObject(element);
        }
        call.requireIndex(index, count() + (kind == ChangeKind::Insertion ? 1 : 0));
        changeIfAutomatic(toId(owner_), key_, {kind, IndexSet{index}}, [&] {
            if (!editByIndexedMethods(kind, index, element)) {
                editArray(kind, index, element);
            }
        });
    }

private:
    bool editByIndexedMethods(ChangeKind kind, NSUInteger index, id element) const {
        id owner = toId(owner_);
        Class cls = realClass(owner);
        const IndexedMethod insert(cls, key_,
                                   "insertObject:in<Key>AtIndex:", "insert<Key>:atIndexes:", 2);
        const IndexedMethod remove(cls, key_,
                                   "removeObjectFrom<Key>AtIndex:", "remove<Key>AtIndexes:", 1);
        const IndexedMethod replace(cls, key_, "replaceObjectIn<Key>AtIndex:withObject:",
                                    "replace<Key>AtIndexes:with<Key>:", 2);
        if (!insert.method || !remove.method) {
            return false;
        }
        if (kind == ChangeKind::Replacement && replace.method) {
            replace.method.call(owner,
                                {toId(replace.index(index)), toId(replace.element(element))});
            return true;
        }
        const Ref<Object> inserted = element != nil ? insert.element(element) : nullptr;
        if (kind != ChangeKind::Insertion) {
            remove.method.call(owner, {toId(remove.index(index))});
        }
        if (kind != ChangeKind::Removal) {
            insert.method.call(owner, {toId(inserted), toId(insert.index(index))});
        }
        return true;
    }

    void editArray(ChangeKind kind, NSUInteger index, id element) const {
        editStored<MutableArray>(toId(owner_), key_, [&](const MutableArray& edited) {
            if (kind == ChangeKind::Insertion) {
                edited.insert(index, element);
            } else if (kind == ChangeKind::Removal) {
                edited.removeAt(index);
            } else {
                edited.set(index, element);
            }
        });
    }

    Ref<Object> owner_;
    Key key_;
};

void installMutableProxy() {
    using Self = MutableProxy*;
    BuiltinClass(mutableProxyClass, mutableProxyMetaclass, "NSKeyValueMutableArray",
                 &NSMutableArrayClass)
        .instancesAre(detail::describeClass<MutableProxy, foundation::NSMutableArray>())
        .method("count", [](Self self, SEL) { return self->count(); })
        .method("objectAtIndex:",
                [](Self self, SEL cmd, NSUInteger index) {
                    const Ref<Object> array = self->array();
                    MethodCall{toId(self), cmd}.requireIndex(index, countOf(toId(array)));
                    return objc_retainAutorelease(sendMessage<id>(toId(array), cmd, index));
                })
        .method("addObject:",
                [](Self self, SEL cmd, id element) {
                    self->edit({toId(self), cmd}, ChangeKind::Insertion, self->count(), element);
                })
        .method("insertObject:atIndex:",
                [](Self self, SEL cmd, id element, NSUInteger index) {
                    self->edit({toId(self), cmd}, ChangeKind::Insertion, index, element);
                })
        .method("removeLastObject",
                [](Self self, SEL cmd) {
                    if (const NSUInteger count = self->count()) {
                        self->edit({toId(self), cmd}, ChangeKind::Removal, count - 1, nil);
                    }
                })
        .method("removeObjectAtIndex:",
                [](Self self, SEL cmd, NSUInteger index) {
                    self->edit({toId(self), cmd}, ChangeKind::Removal, index, nil);
                })
        .method("replaceObjectAtIndex:withObject:",
                [](Self self, SEL cmd, NSUInteger index, id element) {
                    self->edit({toId(self), cmd}, ChangeKind::Replacement, index, element);
                });
}

}  // namespace

void installArrayProxies() {
    BuiltinClass(arrayProxyClass, arrayProxyMetaclass, "NSKeyValueArray", &NSArrayClass)
        .instancesAre(detail::describeClass<ArrayProxy, foundation::NSArray>())
        .method("count", [](ArrayProxy* self, SEL) { return self->count(); })
        .method("objectAtIndex:", [](ArrayProxy* self, SEL cmd, NSUInteger index) {
            return autoreleased(self->at({toId(self), cmd}, index));
        });
    installMutableProxy();
    installSetProxies();
    BuiltinClass(NSObjectClass, "NSKeyValueCoding")
        .method("mutableArrayValueForKey:", [](id self, SEL, id key) {
            return autoreleased(make<MutableProxy>(self, keyOf(key)));
        });
}

bool hasIndexedGetters(Class cls, const Key& key) {
    return DynamicMethod::find(cls, "countOf<Key>", key, 0) && elementGetter(cls, key).method;
}

Ref<Object> makeArrayProxy(id object, const Key& key) {
    return make<ArrayProxy>(object, key);
}

}  // namespace miniobjc::runtime
