// Dependent keys, and key paths whose links change.
#include <thread>

#include "observing/fixtures.hpp"
#include "support/catch.hpp"

using namespace miniobjc;
using namespace test;

namespace {

struct People {
    Ref<Object> aged(int years) const {
        Ref<Object> person = cls.handle().make();
        send(person, setAge, years);
        return person;
    }

    /// A read-only key that is the sum of some paths.
    void addSum(const char* key, std::initializer_list<std::string_view> paths) const {
        cls.method(Selector<int()>(key), [parts = Log(paths.begin(), paths.end())](Object& self) {
            int sum = 0;
            for (const std::string& path : parts) {
                sum += valueForKey<int>(self, path);
            }
            return sum;
        });
        declareDependentKey(cls, key, paths);
    }

    Log log;
    ClassBuilder<Object> cls = newPersonClass();
    Ref<Object> root = cls.handle().make();
    Ref<Recorder> recorder = newRecorder(log);
};

}  // namespace

TEST_CASE_METHOD(People, "a dependent key is told once for each change of what it depends on",
                 "[KVO-32][KVO-33][KVO-34]") {
    addSum("size", {"age", "height"});
    addSum("total", {"size", "age", "friend.age"});
    recorder->watch(root, "total", Old | New);

    send(root, setAge, 1);
    setValueForKey(root, "height", 10);
    const Ref<Object> other = aged(100);
    send(root, setFriend, other);
    send(other, setAge, 200);
    CHECK(log == Log{"total old=0 new=2", "total old=2 new=12", "total old=12 new=112",
                     "total old=112 new=212"});
}

TEST_CASE_METHOD(People, "a class is asked about a key once", "[KVO-29][KVO-32]") {
    const auto logged = [&](ClassHandle, auto original, const String& key) {
        log.push_back(key.str());
        return original(key);
    };
    cls.swizzleClassMethod(Selector<Set(String)>("keyPathsForValuesAffectingValueForKey:"), logged)
        .swizzleClassMethod(Selector<bool(String)>("automaticallyNotifiesObserversForKey:"),
                            logged);
    recorder->watch(root, "age");
    recorder->watch(aged(1), "age");
    CHECK(log == Log{"age", "age"});
}

TEST_CASE_METHOD(People, "keys may depend on each other, but not on themselves", "[KVO-35]") {
    declareDependentKey(cls, "age", {"height"});
    declareDependentKey(cls, "height", {"age"});
    declareDependentKey(cls, "friend", {"friend.age"});
    recorder->watch(root, "age");
    send(root, setAge, 1);
    setValueForKey(root, "height", 1);
    CHECK(log == Log{"age", "age"});
    CHECK(contains(errorFrom(ErrorKind::Inconsistency, [&] { recorder->watch(root, "friend"); }),
                   "depends on itself"));
}

TEST_CASE_METHOD(People, "a change at any link reports the leaf, and the watches move",
                 "[KVO-36][KVO-37][KVO-38][KVO-39]") {
    const Ref<Object> first = aged(1);
    const Ref<Object> second = aged(2);
    const Ref<Object> leaf = aged(3);
    send(first, setFriend, leaf);
    recorder->watch(root, "friend.friend.age", Old | New);

    send(root, setFriend, first);
    CHECK((isNotifying(first) && isNotifying(leaf)));
    send(leaf, setAge, 4);
    CHECK(recorder->lastObject == root.get());
    recorder->nextTime = [&] {
        log.emplace_back(isNotifying(second) && !isNotifying(leaf) ? "moved" : "stale");
    };
    send(root, setFriend, second);
    send(leaf, setAge, 5);
    send(second, setFriend, nullptr);
    CHECK(log == Log{"friend.friend.age old=<null> new=3", "friend.friend.age old=3 new=4",
                     "friend.friend.age old=4 new=<null>", "moved",
                     "friend.friend.age old=<null> new=<null>"});

    recorder->watch(root, "friend");
    recorder->unwatch(root, "friend.friend.age");
    CHECK_FALSE(isNotifying(second));
    send(root, setFriend, first);
    CHECK(log.back() == "friend");
}

TEST_CASE_METHOD(People, "a link that is set just after it was read is followed",
                 "[KVO-36][KVO-47]") {
    const Ref<Object> former = aged(1);
    const Ref<Object> latest = aged(2);
    Ref<Object> overtaken;
    cls.swizzle(Selector<Ref<Object>()>("friend"), [&](Object& self, auto original) {
        Ref<Object> read = original();
        if (&self == overtaken.get()) {
            overtaken = nullptr;
            std::thread([&] { send(self, setFriend, latest); }).join();
        }
        return read;
    });

    SECTION("at registration") {
        send(root, setFriend, former);
        overtaken = root;
        recorder->watch(root, "friend.age", New);
    }
    SECTION("when the link before it changes") {
        const Ref<Object> middle = aged(0);
        send(middle, setFriend, former);
        recorder->watch(root, "friend.friend.age", New);
        overtaken = middle;
        send(root, setFriend, middle);
    }
    log.clear();
    send(former, setAge, 10);
    send(latest, setAge, 20);
    REQUIRE(log.size() == 1);
    CHECK(log[0].ends_with("friend.age new=20"));
}

TEST_CASE_METHOD(People, "a link may be a new object each time it is read", "[KVO-36]") {
    cls.method(Selector<Ref<Object>()>("fresh"), [&](Object&) { return aged(3); });
    recorder->watch(root, "fresh.fresh.age", New | Initial);
    CHECK(log == Log{"fresh.fresh.age new=3"});
}

TEST_CASE_METHOD(People, "a key may be declared dependent or manual while it is observed",
                 "[KVO-29][KVO-32]") {
    const Ref<Object> heir = ClassHandle(newClass("Heir", cls.handle().get())).make();
    recorder->watch(root, "height");
    recorder->watch(heir, "height");
    declareDependentKey(cls, "height", {"age"});
    send(root, setAge, 1);
    send(heir, setAge, 1);
    CHECK(log == Log{"height", "height"});

    log.clear();
    declareManualKey(cls, "age");
    send(root, setAge, 2);
    setValueForKey(heir, "age", 2);
    CHECK(log.empty());
    CHECK(send(root, age) == 2);
    willChange(root, "age");
    didChange(root, "age");
    CHECK(log == Log{"height"});
}

TEST_CASE_METHOD(People, "a link may be a dependent key", "[KVO-38]") {
    cls.method(Selector<Ref<Object>()>("best"),
               [](Object& self) { return valueForKey(self, "friend"); });
    declareDependentKey(cls, "best", {"friend"});
    const Ref<Object> first = aged(1);
    const Ref<Object> second = aged(2);
    send(root, setFriend, first);
    recorder->watch(root, "best.age", New);

    send(root, setFriend, second);
    send(first, setAge, 10);
    send(second, setAge, 20);
    CHECK(log == Log{"best.age new=2", "best.age new=20"});
}

TEST_CASE_METHOD(People, "a path may loop back, and run through a string or a dictionary",
                 "[KVO-36]") {
    send(root, setFriend, root);
    recorder->watch(root, "friend.friend.age", New);
    send(root, setAge, 1);
    recorder->unwatch(root, "friend.friend.age");

    send(root, setFriend, String("abc"));
    recorder->watch(root, "friend.length", New);
    send(root, setFriend, String("a string that is on the heap"));
    const MutableDictionary dictionary = MutableDictionary::create();
    send(root, setFriend, dictionary);
    setValueForKey(dictionary, "length", 7);
    CHECK(log == Log{"friend.friend.age new=1", "friend.length new=28", "friend.length new=<null>",
                     "friend.length new=7"});
}

TEST_CASE_METHOD(People, "an edit seen through a dependent key is a whole change",
                 "[KVO-40][KVO-45]") {
    cls.method(Selector<std::size_t()>("friendCount"),
               [](Object& self) { return valueForKey<Array>(self, "friend").size(); });
    declareDependentKey(cls, "friendCount", {"friend"});
    recorder->watch(root, "friendCount", Old | New);
    recorder->watch(root, "friend", New);
    const MutableArray friends = MutableArray::create();
    send(root, setFriend, friends);

    const IndexSet first{0};
    msg(toId(root), "willChange:valuesAtIndexes:forKey:", 2UL, toId(first), toId(String("friend")));
    msg(toId(friends), "addObject:", toId(String("a")));
    msg(toId(root), "didChange:valuesAtIndexes:forKey:", 2UL, toId(first), toId(String("friend")));
    CHECK(log == Log{"friend new=[]", "friendCount old=0 new=0",
                     "friend kind=2 indexes=[0] new=[a]", "friendCount old=0 new=1"});
}

TEST_CASE_METHOD(People, "an edit of many elements is one change, by any route", "[KVO-41]") {
    MutableArray friends = MutableArray::create();
    send(root, setFriend, friends);
    int routed = 0;
    const bool hasMutators = GENERATE(false, true);
    if (hasMutators) {
        cls.method(Selector<void(id, std::size_t)>("insertObject:inFriendAtIndex:"),
                   [&](Object&, id item, std::size_t index) { friends.insert(index, item); })
            .method(Selector<void(std::size_t)>("removeObjectFromFriendAtIndex:"),
                    [&](Object&, std::size_t index) { friends.removeAt(index); });
    }
    cls.swizzle(setFriend, [&](Object&, auto original, const Ref<Object>& value) {
        ++routed;
        original(value);
    });
    recorder->watch(root, "friend", Old | New);
    const MutableArray proxy = mutableArrayForKey(root, "friend");
    const IndexSet outer{0, 2};

    msg(toId(proxy), "addObjectsFromArray:", toId(Array{1, 2}));
    msg(toId(proxy), "insertObjects:atIndexes:", toId(Array{3, 4}), toId(outer));
    msg(toId(proxy), "replaceObjectsAtIndexes:withObjects:", toId(outer), toId(Array{5, 6}));
    CHECK(brief(proxy) == "[5,1,6,2]");
    msg(toId(proxy), "removeObjectsAtIndexes:", toId(outer));
    errorFrom(ErrorKind::OutOfRange,
              [&] { msg(toId(proxy), "removeObjectsAtIndexes:", toId(outer)); });
    errorFrom(ErrorKind::InvalidArgument,
              [&] { msg(toId(proxy), "insertObjects:atIndexes:", toId(Array{7}), toId(outer)); });
    msg(toId(proxy), "removeAllObjects");
    CHECK(log ==
          Log{"friend kind=2 indexes=[0,1] new=[1,2]", "friend kind=2 indexes=[0,2] new=[3,4]",
              "friend kind=4 indexes=[0,2] old=[3,4] new=[5,6]",
              "friend kind=3 indexes=[0,2] old=[5,6]", "friend kind=3 indexes=[0,1] old=[1,2]"});
    CHECK(routed == (hasMutators ? 0 : 5));
}

TEST_CASE("a link that changes unannounced, or dies, does no harm", "[KTRAP-8][KTRAP-3]") {
    struct Linked : Object {
        Weak<Object> next;
    };
    [[maybe_unused]] static const ClassHandle cls =
        defineClass<Linked>("Linked").property<&Linked::next>("next");
    Ref<Linked> root = make<Linked>();
    Ref<Object> first = newPerson();
    const Ref<Object> second = newPerson();
    root->next = first;
    Log log;
    const Ref<Recorder> recorder = newRecorder(log);
    recorder->watch(root, "next.age");

    SECTION("unannounced") {
        root->next = second;
        recorder->unwatch(root, "next.age");
        CHECK_FALSE(isNotifying(first));
    }
    SECTION("the link dies") {
        first = nullptr;
        send(root, Selector<void(Ref<Object>)>("setNext:"), second);
        send(second, setAge, 1);
        CHECK(log.size() == 2);
    }
    SECTION("the root dies") {
        root = nullptr;
        CHECK_FALSE(isNotifying(first));
    }
}

TEST_CASE_METHOD(People, "an array cannot be observed, and the attempt leaves nothing",
                 "[KTRAP-14][KVO-35]") {
    const Array array{aged(1)};
    errorFrom(ErrorKind::InvalidArgument, [&] { recorder->watch(array, "count"); });
    send(root, setFriend, array);
    CHECK(contains(
        errorFrom(ErrorKind::InvalidArgument, [&] { recorder->watch(root, "friend.age"); }),
        "NSArray"));
    CHECK_FALSE(isNotifying(root));
    errorFrom(ErrorKind::OutOfRange, [&] { recorder->unwatch(root, "friend.age"); });
    errorFrom(ErrorKind::InvalidArgument, [&] { recorder->watch(root, "friend..age"); });
}
