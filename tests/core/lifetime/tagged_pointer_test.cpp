// Values that live in the pointer itself.
#include "core/lifetime/probe.hpp"
#include "support/catch.hpp"

using namespace test;

namespace {

constexpr objc_tag_index_t basicTag = 1;
constexpr objc_tag_index_t extendedTag = 262;

Class taggedClass() {
    static Class shared = [] {
        Class cls = newClass("Tagged");
        addMethod(cls, "payload",
                  "Q@:", [](id self, SEL) { return _objc_getTaggedPointerValue(self); });
        _objc_registerTaggedPointerClass(basicTag, cls);
        _objc_registerTaggedPointerClass(extendedTag, cls);
        return cls;
    }();
    return shared;
}

id tagged(objc_tag_index_t tag, std::uintptr_t payload) {
    taggedClass();
    return static_cast<id>(_objc_makeTaggedPointer(tag, payload));
}

std::uintptr_t bitsOf(id object) {
    return reinterpret_cast<std::uintptr_t>(object);
}

}  // namespace

TEST_CASE("tag and payload have Apple's places, under the obfuscator", "[TAG-1][TAG-2][TAG-4]") {
    const std::uintptr_t obfuscator = objc_debug_taggedpointer_obfuscator;
    CHECK(obfuscator != 0);
    CHECK((obfuscator & 1) == 0);
    CHECK((bitsOf(tagged(6, 0xabc)) ^ obfuscator) == 0xabcd);
    CHECK((bitsOf(tagged(8 + 0x12, 0xabc)) ^ obfuscator) == 0xabc12f);
    for (const objc_tag_index_t tag : {0, 6, 8, 263}) {
        CHECK(_objc_isTaggedPointer(tagged(tag, 0)));
        CHECK(_objc_getTaggedPointerTag(tagged(tag, UINTPTR_MAX)) == tag);
    }
    CHECK_FALSE(_objc_isTaggedPointer(rootClass()));
}

TEST_CASE("child: unscrambled tags", "[.]") {
    CHECK(bitsOf(tagged(6, 0xabc)) == 0xabcd);
}

TEST_CASE("obfuscation can be turned off", "[TAG-4]") {
    CHECK(contains(
        outputOfFreshProcess("child: unscrambled tags", {"OBJC_DISABLE_TAG_OBFUSCATION=YES"}),
        "All tests passed"));
}

TEST_CASE("an oversized payload loses its high bits", "[TAG-5]") {
    CHECK(_objc_getTaggedPointerValue(tagged(basicTag, UINTPTR_MAX)) == UINTPTR_MAX >> 4);
    CHECK(_objc_getTaggedPointerValue(tagged(extendedTag, UINTPTR_MAX)) == UINTPTR_MAX >> 12);
    CHECK(_objc_getTaggedPointerSignedValue(tagged(basicTag, UINTPTR_MAX)) == -1);
    CHECK(_objc_getTaggedPointerSignedValue(tagged(extendedTag, UINTPTR_MAX)) == -1);
    CHECK(tagged(basicTag, 1ULL << 60 | 5) == tagged(basicTag, 5));
}

TEST_CASE("a tag belongs to one class", "[TAG-3][TAG-6]") {
    _objc_registerTaggedPointerClass(basicTag, taggedClass());
    CHECK(_objc_getClassForTag(basicTag) == taggedClass());
    CHECK(_objc_getClassForTag(extendedTag) == taggedClass());
    for (const objc_tag_index_t tag : {7, 261, 264}) {
        CHECK(_objc_getClassForTag(tag) == Nil);
    }
    const auto refusal = [](objc_tag_index_t tag) {
        return fatalErrorFrom([&] { _objc_registerTaggedPointerClass(tag, rootClass()); });
    };
    CHECK(contains(refusal(7), "tag index 7 is invalid"));
    CHECK(contains(refusal(264), "tag index 264 is invalid"));
    CHECK(contains(refusal(basicTag), "two different classes"));
}

TEST_CASE("child: disabled tags", "[.]") {
    CHECK_FALSE(_objc_taggedPointersEnabled());
    CHECK(contains(fatalErrorFrom(taggedClass), "tagged pointers are disabled"));
}

TEST_CASE("no tag can be registered when tagged pointers are disabled", "[TAG-6]") {
    CHECK(
        contains(outputOfFreshProcess("child: disabled tags", {"OBJC_DISABLE_TAGGED_POINTERS=YES"}),
                 "All tests passed"));
}

TEST_CASE("a tagged pointer takes messages and never dies", "[TAG-3][TAG-7][TAG-8][RC-9]") {
    id object = tagged(GENERATE(+basicTag, +extendedTag), 42);
    id weak = nil;
    objc_initWeak(&weak, object);
    {
        const Pool pool;
        CHECK(objc_retain(object) == object);
        CHECK(objc_autorelease(object) == object);
        CHECK(msg<id>(object, "autorelease") == object);
        releaseTimes(object, 3);
    }
    CHECK(object_getClass(object) == taggedClass());
    CHECK(msg<std::uintptr_t>(object, "payload") == 42);
    CHECK(countOf(object) == bitsOf(object));
    CHECK(weak == object);
    CHECK(peekWeak(&weak) == object);
    objc_destroyWeak(&weak);
}

TEST_CASE("equal tagged values share associations until removal", "[TAG-9][TRAP-2][MYTH-7]") {
    Log log;
    id value = newProbe(log, "value");
    giveTo(tagged(basicTag, 7), &log, value);
    objc_release(tagged(basicTag, 7));
    CHECK(objc_getAssociatedObject(tagged(basicTag, 7), &log) == value);
    CHECK(objc_getAssociatedObject(tagged(basicTag, 8), &log) == nil);
    CHECK(log.empty());
    objc_removeAssociatedObjects(tagged(basicTag, 7));
    CHECK(log == Log{"value"});
}

TEST_CASE("a tagged pointer has no memory to copy or to write", "[TAG-10]") {
    id object = tagged(basicTag, 1);
    Ivar ivar = class_getInstanceVariable(probeClass(), "hook");
    object_setIvar(object, ivar, object);
    CHECK(object_getIvar(object, ivar) == nil);
    CHECK(object_copy(object, 0) == object);
    CHECK(object_getIndexedIvars(object) == nullptr);
    CHECK_FALSE(object_isClass(object));
}
