// What a class lists: methods and their types, protocols and properties.
#include <cstdlib>
#include <string>
#include <vector>

#include "support/c_door.hpp"
#include "support/catch.hpp"
#include "support/checks.hpp"
#include "support/copied.hpp"

using namespace test;

namespace {

Method methodWithTypes(const char* types) {
    Class cls = newClass("Typed");
    addMethod(cls, "typed", types, give<0>);
    return class_getInstanceMethod(cls, sel_registerName("typed"));
}

}  // namespace

TEST_CASE("selectors are interned copies", "[METH-1]") {
    std::string name = "interned:";
    SEL selector = sel_registerName(name.c_str());
    name[0] = 'x';
    CHECK(sel_getUid("interned:") == selector);
    CHECK(std::string(sel_getName(selector)) == "interned:");
}

TEST_CASE("heirs see each change to a method at once",
          "[METH-2][METH-3][METH-4][METH-5][METH-6][METH-7]") {
    Class base = newClass("Base");
    Class sub = newClass("Sub", base);
    const Owned object(newClass("Leaf", sub));
    SEL name = sel_registerName("value");
    const auto value = [&] { return msg<int>(object.get(), "value"); };
    CHECK_FALSE(class_respondsToSelector(object_getClass(object.get()), name));
    CHECK(addMethod(base, "value", "i@:", give<1>));
    CHECK_FALSE(addMethod(base, "value", "i@:", give<2>));
    CHECK(value() == 1);

    Method inherited = class_getInstanceMethod(sub, name);
    CHECK(method_setImplementation(inherited, impOf(give<2>)) == impOf(give<1>));
    CHECK(value() == 2);
    CHECK(class_replaceMethod(sub, name, impOf(give<3>), "i@:") == nullptr);
    CHECK(value() == 3);
    CHECK(class_replaceMethod(sub, name, impOf(give<4>), "I@:") == impOf(give<3>));
    CHECK(value() == 4);
    Method own = class_getInstanceMethod(sub, name);
    CHECK(std::string(method_getTypeEncoding(own)) == "i@:");
    method_exchangeImplementations(own, inherited);
    CHECK(value() == 2);
    CHECK(msg<int>(Owned(base).get(), "value") == 4);

    addMethod(sub, "newer", nullptr, give<5>);
    Method newer = class_getInstanceMethod(sub, sel_registerName("newer"));
    CHECK(*method_getTypeEncoding(newer) == '\0');
    CHECK(copiedList(class_copyMethodList, sub) == std::vector{newer, own});
}

TEST_CASE("types keep their prefixes and lose their numbers",
          "[ENC-1][ENC-2][ENC-3][ENC-4][TRAP-18]") {
    for (const std::string type : {"c", "Q", "D", "@?", "^?", "r*", "[3c]", "{P=d{Q=b3}}", "(U=if)",
                                   "Vv", "R@", "Ai", "jd", "@\"Name\""}) {
        Method method = methodWithTypes((type + "24@0:8" + type + "16").c_str());
        CHECK(method_getNumberOfArguments(method) == 3);
        CHECK(copiedText(method_copyReturnType(method)) == type);
        CHECK(copiedText(method_copyArgumentType(method, 2)) == type);
        CHECK(method_copyArgumentType(method, 3) == nullptr);
    }
    std::string buffer = "xxxx";
    method_getReturnType(methodWithTypes("^^i@:"), buffer.data(), 2);
    CHECK(buffer == "^^xx");
    method_getArgumentType(methodWithTypes("v@:"), 2, buffer.data(), 4);
    CHECK(buffer == std::string(4, '\0'));
    CHECK(method_getNumberOfArguments(methodWithTypes("")) == 0);
}

TEST_CASE("a malformed type string is kept, and is an error only when it is read", "[TRAP-18]") {
    Class cls = newClass("Malformed");
    const std::string deep = std::string(100000, '^') + 'i';
    for (const char* types : {"{P=i", "[3", "v@:}", "^", "@\"Open", deep.c_str()}) {
        const std::string name =
            "bad" + std::to_string(copiedList(class_copyMethodList, cls).size());
        addMethod(cls, name.c_str(), types, give<7>);
        CHECK(msg<int>(Owned(cls).get(), name.c_str()) == 7);
        Method method = class_getInstanceMethod(cls, sel_registerName(name.c_str()));
        CHECK(std::string_view(method_getTypeEncoding(method)) == types);
        errorFrom(miniobjc::ErrorKind::BadEncoding, [&] { method_getNumberOfArguments(method); });
    }
}

TEST_CASE("a type may be nested 256 deep", "[TRAP-18]") {
    Class cls = newClass("Nested");
    const auto addNested = [&](std::size_t depth) {
        std::string types(depth, '^');
        types += "i@:";
        const std::string name = "deep" + std::to_string(depth);
        addMethod(cls, name.c_str(), types.c_str(), give<0>);
        return method_getNumberOfArguments(
            class_getInstanceMethod(cls, sel_registerName(name.c_str())));
    };
    CHECK(contains(errorFrom(miniobjc::ErrorKind::BadEncoding, [&] { addNested(257); }),
                   "more than 256 deep"));
    CHECK(addNested(256) == 2);
}

TEST_CASE("protocols are inherited, and fixed once registered",
          "[PROTO-1][PROTO-2][PROTO-3][PROTO-4][PROTO-5]") {
    SEL name = sel_registerName("run");
    Protocol* base = objc_allocateProtocol(uniqueName("Base").c_str());
    Protocol* sub = objc_allocateProtocol(uniqueName("Sub").c_str());
    protocol_addMethodDescription(base, name, "v@:", NO, YES);
    protocol_addProperty(base, "needed", nullptr, 0, YES, YES);
    protocol_addProperty(base, "optional", nullptr, 0, NO, YES);
    CHECK(objc_getProtocol(protocol_getName(base)) == nil);
    CHECK(contains(stderrOf([&] { protocol_addProtocol(sub, base); }), "must be registered"));
    objc_registerProtocol(base);
    protocol_addProtocol(sub, base);
    objc_registerProtocol(sub);
    CHECK(contains(stderrOf([&] { protocol_addProtocol(base, sub); }), "no longer change"));
    CHECK(objc_allocateProtocol(protocol_getName(base)) == nil);

    CHECK(protocol_conformsToProtocol(sub, sub));
    CHECK(protocol_conformsToProtocol(sub, base));
    CHECK_FALSE(protocol_isEqual(sub, base));
    CHECK(protocol_getMethodDescription(sub, name, NO, YES).name == name);
    CHECK(protocol_getMethodDescription(sub, name, YES, YES).name == nullptr);
    CHECK(protocol_getMethodDescription(sub, name, NO, NO).name == nullptr);
    CHECK(protocol_getProperty(sub, "needed", YES, YES) != nullptr);
    CHECK(copiedList(protocol_copyPropertyList, base).size() == 1);
    CHECK(copiedList(protocol_copyPropertyList, sub).empty());

    Class cls = newClass("Adopter");
    Class heir = newClass("Heir", cls);
    CHECK(class_addProtocol(cls, sub));
    CHECK_FALSE(class_addProtocol(cls, base));
    CHECK(copiedList(class_copyProtocolList, cls) == std::vector{sub});
    CHECK_FALSE(class_conformsToProtocol(heir, base));
    CHECK(msg<BOOL>(heir, "conformsToProtocol:", base));
}

TEST_CASE("a property is a description that heirs share", "[PROP-1][PROP-2][PROP-3]") {
    Class cls = newClass("Described");
    Class heir = newClass("Heir", cls);
    const objc_property_attribute_t attributes[] = {
        {"T", "i"}, {"R", nullptr}, {"N", ""}, {"long", "x"}};
    CHECK(class_addProperty(cls, "age", attributes, 4));
    CHECK_FALSE(class_addProperty(heir, "age", attributes, 4));
    CHECK_FALSE(class_respondsToSelector(cls, sel_registerName("age")));
    objc_property_t age = class_getProperty(heir, "age");
    CHECK(std::string(property_getAttributes(age)) == "Ti,N,\"long\"x");
    CHECK(copiedText(property_copyAttributeValue(age, "long")) == "x");
    CHECK(copiedText(property_copyAttributeValue(age, "N")).empty());
    CHECK(property_copyAttributeValue(age, "R") == nullptr);

    unsigned int count = 0;
    objc_property_attribute_t* parsed = property_copyAttributeList(age, &count);
    REQUIRE(count == 3);
    CHECK(std::string(parsed[2].name) + "=" + parsed[2].value == "long=x");
    CHECK(parsed[3].name == nullptr);
    std::free(parsed);

    class_replaceProperty(heir, "age", attributes, 1);
    class_replaceProperty(cls, "size", attributes, 1);
    CHECK(std::string(property_getAttributes(age)) == "Ti");
    CHECK(copiedList(class_copyPropertyList, heir).empty());
    CHECK(copiedList(class_copyPropertyList, cls) ==
          std::vector{class_getProperty(cls, "size"), age});
}
