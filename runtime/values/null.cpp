// NSNull, which has one instance.
#include "startup.hpp"
#include "values/string.hpp"

MINIOBJC_BUILTIN_CLASS(NSNull);

namespace miniobjc::runtime {

static constinit Immortal<> theNull{&NSNullClass};

void installNull() {
    BuiltinClass(NSNullClass, NSNullMetaclass, "NSNull", &NSObjectClass)
        .flags(immortal)
        .classMethod("null", [](Class, SEL) -> id { return theNull; })
        .classMethod("allocWithZone:", [](Class, SEL, void*) -> id { return theNull; })
        .method("copyWithZone:", copyByRetaining)
        .method("description", [](id, SEL) { return autoreleased(makeString("<null>")); });
}

}  // namespace miniobjc::runtime

miniobjc::Ref<miniobjc::Object> miniobjc::null() {
    return runtime::retained(runtime::theNull);
}
