// What observing does to an object: three persons, two of them observed, as the runtime sees them.
#include <cstdio>
#include <cstdlib>
#include <string>

#include <objc/runtime.h>
#include <miniobjc/miniobjc.hpp>

using namespace miniobjc;

struct FFPerson : Object {
    String name;
    Dictionary info;
};

std::string ownMethods(Class cls) {
    unsigned count = 0;
    Method* methods = class_copyMethodList(cls, &count);
    std::string names;
    for (unsigned index = 0; index < count; ++index) {
        names +=
            (index == 0 ? "" : ", ") + std::string(sel_getName(method_getName(methods[index])));
    }
    std::free(methods);
    return names;
}

void show(const char* label, const Ref<FFPerson>& person) {
    static constinit Selector<Class()> statedClass{"class"};
    Class real = object_getClass(toId(person));
    std::printf("%s %s\n", label, description(person).c_str());
    std::printf("   class       %s\n", class_getName(send(person, statedClass)));
    std::printf("   real class  %s\n", class_getName(real));
    std::printf("   superclass  %s\n", class_getName(class_getSuperclass(real)));
    std::printf("   methods     %s\n", ownMethods(real).c_str());
    for (const char* name : {"name", "info", "setName:", "setInfo:"}) {
        SEL selector = sel_registerName(name);
        const IMP imp = class_getMethodImplementation(real, selector);
        const bool isOwn =
            imp == class_getMethodImplementation(classOf<FFPerson>().get(), selector);
        std::printf("   %-11s %p %s\n", name, reinterpret_cast<void*>(imp),
                    isOwn ? "FFPerson's own" : "replaced");
    }
}

int main() {
    defineClass<FFPerson>("FFPerson")
        .property<&FFPerson::name>("name")
        .property<&FFPerson::info>("info");
    const Ref<FFPerson> p1 = make<FFPerson>();
    const Ref<FFPerson> p2 = make<FFPerson>();
    const Ref<FFPerson> p3 = make<FFPerson>();

    const Observation nameWatch = observe<String>(p2, "name", [](const String& name) {
        std::printf("p2's name is now %s\n", name.str().c_str());
    });
    const Observation infoWatch =
        observe<Dictionary>(p3, "info", [] { std::puts("p3's info changed"); });
    show("p1", p1);
    show("p2", p2);
    show("p3", p3);

    Class notifying = object_getClass(toId(p3));
    const bool areShared = class_getMethodImplementation(notifying, sel_registerName("setName:")) ==
                           class_getMethodImplementation(notifying, sel_registerName("setInfo:"));
    std::printf("The replaced setters %s.\n", areShared ? "share one IMP" : "differ");

    for (const Ref<FFPerson>& person : {p1, p2, p3}) {
        setValueForKey(person, "name", String("Ann"));  // Only p2 has an observer for this key.
    }
}
