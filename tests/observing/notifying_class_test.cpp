#include <dlfcn.h>

#include <cstring>

#include <Foundation/NSGeometry.h>
#include <Foundation/NSRange.h>

#include "observing/fixtures.hpp"
#include "support/catch.hpp"

using namespace miniobjc;
using namespace test;

namespace {

IMP impOfSetter(const Ref<Object>& object, const char* name = "setAge:") {
    return class_getMethodImplementation(classOf(object).get(), sel_registerName(name));
}

/// Observes a key whose setter takes a T with the given encoding; sets it, and names the setter's
/// IMP.
template <class T>
std::string notifyingSetterFor(const std::string& encoding, T value) {
    static T stored;
    stored = T();
    Class cls = newClass("Typed");
    addMethod(cls, "setValue:", ("v@:" + encoding).c_str(),
              [](id, SEL, T given) { stored = given; });
    const Ref<Object> object = ClassHandle(cls).make();
    Log log;
    const Ref<Recorder> recorder = newRecorder(log);
    recorder->watch(object, "value");
    msg(toId(object), "setValue:", value);

    Dl_info symbol{};
    dladdr(reinterpret_cast<void*>(impOfSetter(object, "setValue:")), &symbol);
    // NOLINTNEXTLINE(*-memory-comparison): the setter must pass on the very bits.
    const bool wasStored = std::memcmp(&stored, &value, sizeof value) == 0;
    return !wasStored                    ? "not stored"
           : log.size() != 1             ? "silent"
           : symbol.dli_sname != nullptr ? symbol.dli_sname
                                         : "for any signature";
}

}  // namespace

TEST_CASE("observing moves one object to a hidden subclass, and back",
          "[KVO-1][KVO-2][KVO-3][KVO-4][KVO-6][KVO-8]") {
    const ClassHandle cls = newPersonClass();
    const Ref<Object> plain = cls.make();
    const Ref<Object> first = cls.make();
    const Ref<Object> second = cls.make();
    const Log methodsBefore = ownMethods(cls);
    Log log;
    const Ref<Recorder> recorder = newRecorder(log);
    recorder->watch(first, "age");
    recorder->watch(first, "age");
    recorder->watch(second, "height");

    const ClassHandle notifying = classOf(first);
    CHECK(notifying == classNamed("NSKVONotifying_" + std::string(cls.name())));
    CHECK(notifying == classOf(second));
    CHECK(notifying.superclass() == cls);
    CHECK(class_getInstanceSize(notifying.get()) == class_getInstanceSize(cls.get()));
    CHECK(ownMethods(notifying) == Log{"setHeight:", "setAge:", "class", "dealloc", "_isKVOA"});
    CHECK(impOfSetter(first) == impOfSetter(first, "setHeight:"));
    CHECK(impOfSetter(first, "age") == impOfSetter(plain, "age"));
    CHECK(classOf(plain) == cls);
    CHECK(ownMethods(cls) == methodsBefore);

    id object = toId(first);
    CHECK(msg<Class>(object, "class") == cls.get());
    CHECK(msg<Class>(object, "superclass") == rootClass());
    CHECK(msg<BOOL>(object, "isMemberOfClass:", cls.get()));
    CHECK_FALSE(msg<BOOL>(object, "isKindOfClass:", notifying.get()));
    CHECK_FALSE(msg<BOOL>(object, "respondsToSelector:", sel_registerName("_isKVOA")));
    CHECK(msg<BOOL>(object, "_isKVOA"));
    CHECK(description(first).starts_with("<" + std::string(cls.name()) + ": 0x"));
    CHECK(msg<IMP>(object, "methodForSelector:", setAge.get()) != impOfSetter(plain));

    recorder->unwatch(first, "age");
    CHECK(classOf(first) == notifying);
    recorder->unwatch(first, "age");
    CHECK(classOf(first) == cls);
    recorder->watch(plain, "age");
    CHECK(classOf(plain) == notifying);
    errorFrom(ErrorKind::InvalidArgument, [&] { notifying.dispose(); });
}

TEST_CASE("a key with no setter swaps the isa, and a manual one does not",
          "[KVO-5][KVO-6][KVO-29]") {
    const ClassHandle cls = newPersonClass();
    declareManualKey(cls, "age");
    const Ref<Object> person = cls.make();
    Log log;
    const Ref<Recorder> recorder = newRecorder(log);
    recorder->watch(person, "age");
    CHECK(classOf(person) == cls);

    recorder->watch(person, "hash");
    CHECK(ownMethods(classOf(person)) == Log{"class", "dealloc", "_isKVOA"});
    recorder->unwatch(person, "hash");
    CHECK(isNotifying(person));
    send(person, setAge, 1);
    CHECK(log.empty());
    recorder->unwatch(person, "age");
    CHECK(classOf(person) == cls);
}

TEST_CASE("the isa changes keep the count, and initialise the subclass", "[KVO-7]") {
    Log initialised;
    const ClassHandle cls = newPersonClass().overridingRuntime().classMethod(
        Selector<void()>("initialize"),
        [&](ClassHandle self) { initialised.emplace_back(self.name()); });
    const Ref<Object> person = cls.make();
    const std::vector<Ref<Object>> owners(300, person);
    const Weak<Object> weak = person;
    const AssociationKey<int> key;
    key.set(person, 1);

    observe<int>(person, "age", [] {}).cancel();
    CHECK(initialised == Log{std::string(cls.name()), "NSKVONotifying_" + std::string(cls.name())});
    CHECK(countOf(person) == 301);
    CHECK(weak.lock() == person);
    CHECK(key.get(person) == 1);
}

TEST_CASE("the 18 shared setters have Apple's names", "[KVO-9][KVO-10]") {
    CHECK(notifyingSetterFor("@", toId(null())) == "_NSSetObjectValueAndNotify");
    CHECK(notifyingSetterFor("#", rootClass()) == "_NSSetObjectValueAndNotify");
    CHECK(notifyingSetterFor("B", true) == "_NSSetBoolValueAndNotify");
    CHECK(notifyingSetterFor<signed char>("c", -1) == "_NSSetCharValueAndNotify");
    CHECK(notifyingSetterFor<unsigned char>("C", 200) == "_NSSetUnsignedCharValueAndNotify");
    CHECK(notifyingSetterFor<short>("s", -2) == "_NSSetShortValueAndNotify");
    CHECK(notifyingSetterFor<unsigned short>("S", 60000) == "_NSSetUnsignedShortValueAndNotify");
    CHECK(notifyingSetterFor("i", -3) == "_NSSetIntValueAndNotify");
    CHECK(notifyingSetterFor("I", 4U) == "_NSSetUnsignedIntValueAndNotify");
    CHECK(notifyingSetterFor("l", -5) == "_NSSetLongValueAndNotify");
    CHECK(notifyingSetterFor("L", 6U) == "_NSSetUnsignedLongValueAndNotify");
    CHECK(notifyingSetterFor("q", -7L) == "_NSSetLongLongValueAndNotify");
    CHECK(notifyingSetterFor("Q", 8UL) == "_NSSetUnsignedLongLongValueAndNotify");
    CHECK(notifyingSetterFor("f", 0.5F) == "_NSSetFloatValueAndNotify");
    CHECK(notifyingSetterFor("d", 0.25) == "_NSSetDoubleValueAndNotify");
    CHECK(notifyingSetterFor("{CGPoint=dd}", CGPoint{1, 2}) == "_NSSetPointValueAndNotify");
    CHECK(notifyingSetterFor("{CGSize=dd}", CGSize{1, 2}) == "_NSSetSizeValueAndNotify");
    CHECK(notifyingSetterFor("{CGRect={CGPoint=dd}{CGSize=dd}}", CGRect{{1, 2}, {3, 4}}) ==
          "_NSSetRectValueAndNotify");
    CHECK(notifyingSetterFor("{_NSRange=QQ}", NSRange{1, 2}) == "_NSSetRangeValueAndNotify");
}

TEST_CASE("a setter of any other type notifies too", "[KVO-11]") {
    struct Mixed {
        float part;
        int whole;
    };
    struct Integers {  // The size of a CGPoint.
        long first, second;
    };
    CHECK(notifyingSetterFor("{Mixed=fi}", Mixed{0.5F, 2}) == "for any signature");
    CHECK(notifyingSetterFor("{?=qq}", Integers{1, 2}) == "for any signature");
    CHECK(notifyingSetterFor("*", "text") == "for any signature");
}

TEST_CASE("a setter that is added later notifies those who observe already", "[KVO-55]") {
    static int stored;
    const ClassHandle base = newClass("Shape");
    addMethod(base.get(), "width", "i@:", [](id, SEL) { return stored; });
    const ClassHandle cls = newClass("Square", base.get());
    const Ref<Object> shape = cls.make();
    Log log;
    const Ref<Recorder> recorder = newRecorder(log);
    recorder->watch(shape, "width", New);
    recorder->watch(shape, "unheardOf");
    CHECK_FALSE(class_respondsToSelector(classOf(shape).get(), sel_registerName("setWidth:")));

    addMethod(base.get(), "setWidth:", "v@:i", [](id, SEL, int width) { stored = width; });
    msg(toId(shape), "setWidth:", 3);
    // A nearer one, of another type.
    addMethod(cls.get(), "setWidth:", "v@:d",
              [](id, SEL, double width) { stored = static_cast<int>(2 * width); });
    msg(toId(shape), "setWidth:", 2.5);
    addMethod(cls.get(), "setUnheardOf:", "v@:@", [](id, SEL, id) {});
    msg(toId(shape), "setUnheardOf:", toId(shape));
    CHECK(log == Log{"width new=3", "width new=5", "unheardOf"});
}

TEST_CASE("changeClass keeps observers, and they hear the new class's setters", "[cxx][KVO-56]") {
    const ClassHandle person = newPersonClass();
    const ClassHandle liar =
        extendClass(newClass("Liar", person.get()))
            .swizzle(setAge, [](Object&, auto original, int value) { original(value - 10); });
    declareDependentKey(liar, "age", {"height"});
    const Ref<Object> object = person.make();
    const Ref<Object> holder = person.make();
    send(holder, setFriend, object);
    const bool hasOwnMethod = GENERATE(false, true);
    const Selector<int()> secret("secret");
    if (hasOwnMethod) {
        extendObject(object).method(secret, [](Object&) { return 7; });
    }
    std::vector<int> seen;
    Observation direct = observe<int>(object, "age", [&](int value) { seen.push_back(value); });
    Observation path =
        observe<int>(holder, "friend.age", [&](int value) { seen.push_back(-value); });
    send(object, setAge, 1);

    changeClass(object, liar);
    CHECK(msg<Class>(toId(object), "class") == liar.get());
    send(object, setAge, 40);
    setValueForKey(object, "height", 2);
    CHECK(seen == std::vector<int>{-1, 1, -30, 30, -30, 30});

    seen.clear();
    changeClass(object, classOf(holder));  // A notifying class stands for its original.
    setValueForKey(object, "height", 3);
    send(object, setAge, 40);
    CHECK(seen == std::vector<int>{-40, 40});
    CHECK((respondsTo(object, secret) && send(object, secret) == 7) == hasOwnMethod);

    direct.cancel();
    path.cancel();
    CHECK_FALSE(isNotifying(object));
    changeClass(object, liar);
    CHECK((hasOwnMethod ? classOf(object).superclass() : classOf(object)) == liar);
}

TEST_CASE("changeClass refuses a class that does not fit, and changes nothing", "[cxx][KVO-56]") {
    const Ref<Object> person = newPerson();
    int calls = 0;
    const Observation watch = observe<int>(person, "age", [&] { ++calls; });
    const ClassHandle before = classOf(person);
    errorFrom(ErrorKind::IncompatibleLayout, [&] { changeClass(person, newPersonClass()); });
    errorFrom(ErrorKind::InvalidArgument, [&] { changeClass(person, classNamed("Nobody")); });
    errorFrom(ErrorKind::InvalidArgument, [&] { changeClass(Ref<Object>(), before); });
    errorFrom(ErrorKind::InvalidArgument, [&] { changeClass(before, before); });
    CHECK(classOf(person) == before);
    send(person, setAge, 1);
    CHECK(calls == 1);
}

TEST_CASE("a class that overrides the two phases sees them around its setter", "[KVO-13][KVO-51]") {
    Log log;
    const auto logged = [&](const char* name) {
        return [&log, name](Object&, auto original, auto argument) {
            log.emplace_back(name);
            original(argument);
        };
    };
    const auto cls = newPersonClass()
                         .swizzle(Selector<void(String)>("willChangeValueForKey:"), logged("will"))
                         .swizzle(Selector<void(String)>("didChangeValueForKey:"), logged("did"))
                         .swizzle(setAge, logged("hooked before"));
    const Ref<Object> person = cls.handle().make();
    const Ref<Recorder> recorder = newRecorder(log);
    recorder->watch(person, "age", New);
    cls.swizzle(setAge, logged("hooked after"));

    send(person, setAge, 1);
    CHECK(log == Log{"will", "hooked after", "hooked before", "did", "age new=1"});
}

TEST_CASE("a hook on the notifying setter runs once, with the setter and the observer",
          "[KVO-52][KTRAP-11]") {
    static Log log;
    static IMP saved;
    log.clear();
    const ClassHandle cls = newPersonClass().swizzle(setAge, [](Object&, auto original, int value) {
        log.emplace_back("setter");
        original(value);
    });
    const Ref<Object> person = cls.make();
    const Ref<Recorder> recorder = newRecorder(log);
    recorder->watch(person, "age", New);
    saved = class_replaceMethod(classOf(person).get(), setAge.get(),
                                impOf([](id self, SEL cmd, int value) {
                                    log.emplace_back("hook");
                                    test::call(saved, self, cmd, value);
                                }),
                                "v@:i");
    send(person, setAge, 1);
    setValueForKey(person, "age", 2);
    CHECK(log == Log{"hook", "setter", "age new=1", "hook", "setter", "age new=2"});

    class_addMethod(classOf(person).get(), sel_registerName("alias:"), saved, "v@:i");
    CHECK_FALSE(msg<BOOL>(toId(person), "respondsToSelector:", sel_registerName("alias:")));
    CHECK(contains(errorFrom(ErrorKind::Inconsistency, [&] { msg(toId(person), "alias:", 3); }),
                   "must pass the original selector"));

    recorder->unwatch(person, "age");
    log.clear();
    send(person, setAge, 4);
    CHECK(log == Log{"setter"});
}

TEST_CASE("observing and a method of one object work in either order", "[KVO-53]") {
    const ClassHandle cls = newPersonClass();
    Ref<Object> person = cls.make();
    Log log;
    const Ref<Recorder> recorder = newRecorder(log);
    const bool observesFirst = GENERATE(true, false);
    if (observesFirst) {
        recorder->watch(person, "age", New);
    }
    extendObject(person).swizzle(setAge,
                                 [](Object&, auto original, int value) { original(value * 10); });
    if (!observesFirst) {
        recorder->watch(person, "age", New);
    }
    objc_removeAssociatedObjects(toId(person));

    send(person, setAge, 1);
    CHECK(msg<Class>(toId(person), "class") == cls.get());
    if (GENERATE(true, false)) {
        recorder->unwatch(person, "age");
        send(person, setAge, 2);
        CHECK(send(person, age) == 20);
        CHECK_FALSE(isNotifying(person));
    }
    CHECK(log == Log{"age new=10"});
    person = nullptr;
    CHECK_NOTHROW(cls.dispose());
}

TEST_CASE("a subclass put on top of the notifying class stays in force", "[KTRAP-12]") {
    const Ref<Object> person = newPerson();
    Log log;
    const Ref<Recorder> recorder = newRecorder(log);
    recorder->watch(person, "age", New);
    const ClassHandle outer = extendClass(newClass("Outer", classOf(person).get()))
                                  .method(Selector<int()>("layer"), [](Object&) { return 1; });
    object_setClass(toId(person), outer.get());

    send(person, setAge, 1);
    CHECK(send(person, age) == 1);
    recorder->unwatch(person, "age");
    send(person, setAge, 2);
    CHECK(send(person, age) == 2);
    CHECK(log == Log{"age new=1"});
    CHECK(send(person, Selector<int()>("layer")) == 1);

    recorder->watch(person, "height", New);
    setValueForKey(person, "height", 3);
    CHECK(log.back() == "height new=3");
    CHECK(classOf(person) == outer);
}

TEST_CASE("a taken name does not stop observing, and the subclass goes with its class",
          "[KTRAP-13][TRAP-12]") {
    const ClassHandle cls = newPersonClass();
    const std::string usualName = "NSKVONotifying_" + std::string(cls.name());
    draftClass(usualName).finish();
    Ref<Object> person = cls.make();
    int calls = 0;
    const Observation watch = observe<int>(person, "age", [&] { ++calls; });
    send(person, setAge, 1);
    CHECK(calls == 1);
    CHECK(classOf(person).name() == usualName + "_2");

    errorFrom(ErrorKind::ClassInUse, [&] { cls.dispose(); });
    person = nullptr;
    cls.dispose();
    CHECK_FALSE(classNamed(usualName + "_2"));
}
