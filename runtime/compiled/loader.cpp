// Loading an image: its selectors, protocols, classes and categories, and then its +load methods.
//
// A class that C++ defines has no symbol for compiled code to link to, so MINIOBJC_CXX_CLASS leaves
// a placeholder with its name. Whatever needs such a class waits here until it has been defined.
#include <deque>
#include <mutex>
#include <unordered_map>

#include <miniobjc/scopes.hpp>

#include "compiled/class_loading.hpp"
#include "compiled/images.hpp"
#include "compiled/startup.hpp"
#include "core/base/cleanup.hpp"
#include "core/base/errors.hpp"
#include "core/classes/class_pair.hpp"
#include "core/classes/registry.hpp"
#include "core/classes/selector.hpp"
#include "core/hooks.hpp"
#include "core/messaging/lookup.hpp"

namespace miniobjc::runtime {
namespace {

struct LoadMethod {
    Class cls;
    IMP imp;
};

bool isPlaceholder(Class cls) noexcept {
    return cls->isa.load().bits() == 0;
}

const char* nameOfUnloaded(Class cls) noexcept {
    return isPlaceholder(cls) ? reinterpret_cast<const char*>(cls->bits.bits.load())
                              : roOfUnloaded(cls).name;
}

/// +load is called by its address and never sent, so it is neither inherited nor shadowed.
void queueLoadMethod(std::deque<LoadMethod>& queue, Class cls,
                     const compiled::List<compiled::Method>* classMethods) {
    for (const compiled::Method& method : compiled::entriesOf(classMethods)) {
        if (std::string_view(method.name) == "load") {
            queue.push_back({cls, method.imp});
        }
    }
}

class Loader {
public:
    void load(const compiled::Image& image) {
        for (const char*& reference : image.selectorReferences) {
            reference = nameOf(internSelector(reference));
        }
        const std::lock_guard loading(mutex_);
        {
            const std::lock_guard guard(runtimeLock);
            for (const compiled::Protocol* protocol : image.protocols) {
                loadProtocol(*protocol);
            }
            for (const void*& reference : image.protocolReferences) {
                reference = loadProtocol(*static_cast<const compiled::Protocol*>(reference));
            }
        }
        classes_.insert(classes_.end(), image.classes.begin(), image.classes.end());
        categories_.insert(categories_.end(), image.categories.begin(), image.categories.end());
        for (Class& reference : image.classReferences) {
            references_.emplace_back(&reference, reference);
        }
        loadWhatCanBe();
    }

    void loadWhatCanBe() {
        const std::lock_guard loading(mutex_);
        {
            const std::lock_guard guard(runtimeLock);
            std::erase_if(classes_, [&](Class cls) { return realize(cls) != Nil; });
            std::erase_if(categories_,
                          [&](const compiled::Category* each) { return attach(*each); });
            std::erase_if(references_,
                          [&](const auto& each) { return bind(*each.first, each.second); });
        }
        callLoadMethods();
    }

private:
    /// The real class that `cls` stands for, loaded now if need be, superclass first. Null if that
    /// has to wait.
    Class realize(Class cls) {
        if (cls == Nil || isKnownClass(cls)) {
            return cls;
        }
        if (isPlaceholder(cls)) {
            return findClass(nameOfUnloaded(cls));
        }
        Class superclass = realize(cls->superclass);
        if (superclass == Nil && (roOfUnloaded(cls).flags & RO_ROOT) == 0) {
            return Nil;
        }
        queueLoadMethod(classLoads_, cls,
                        listOf<compiled::Method>(roOfUnloaded(cls->getIsa()).baseMethodList));
        loadClass(cls, superclass);
        return cls;
    }

    bool attach(const compiled::Category& category) {
        Class cls = realize(category.cls);
        if (cls != Nil) {
            attachCategory(category, cls);
            queueLoadMethod(categoryLoads_, cls, category.classMethods);
        }
        return cls != Nil || category.cls == Nil;  // A weakly linked class that is missing is null.
    }

    bool bind(Class& reference, Class target) {
        Class cls = realize(target);
        const bool isSettled = cls != Nil || waitsForMissingClass(target);
        if (Class wanted = isSettled ? cls : standInFor(target); reference != wanted) {
            reference = wanted;
        }
        return isSettled;
    }

    static bool waitsForMissingClass(Class unloaded) noexcept {
        while (unloaded != Nil && !isPlaceholder(unloaded)) {
            unloaded = unloaded->superclass;
        }
        return unloaded == Nil;
    }

    /// A root class with no methods, so that a message sent too early gets an error that says why.
    Class standInFor(Class unloaded) {
        Class& standIn = standIns_[unloaded];
        if (standIn == Nil) {
            Class awaited = unloaded;
            while (!isPlaceholder(awaited)) {
                awaited = awaited->superclass;
            }
            standIn = allocateClassPair(
                Nil, fmt::format("{}(before C++ has defined {})", nameOfUnloaded(unloaded),
                                 nameOfUnloaded(awaited)));
        }
        return standIn;
    }

    /// If a +load opens another image, that image's methods join the queues and run after it.
    void callLoadMethods() {
        if (isCalling_ || (classLoads_.empty() && categoryLoads_.empty())) {
            return;
        }
        const AutoreleasePool pool;
        isCalling_ = true;
        withCleanup(
            [&] {
                while (!classLoads_.empty() || !categoryLoads_.empty()) {
                    std::deque<LoadMethod>& queue =
                        classLoads_.empty() ? categoryLoads_ : classLoads_;
                    const LoadMethod next = queue.front();
                    queue.pop_front();
                    callImp(next.imp, next.cls, "load"_sel);
                }
            },
            [&] { isCalling_ = false; });
    }

    std::recursive_mutex mutex_;  // Above all the runtime's locks. +load runs under it.
    // Still to be done.
    std::vector<Class> classes_;
    std::vector<const compiled::Category*> categories_;
    std::vector<std::pair<Class*, Class>> references_;
    std::deque<LoadMethod> classLoads_;
    std::deque<LoadMethod> categoryLoads_;

    std::unordered_map<Class, Class> standIns_;
    bool isCalling_ = false;
};

Loader& loader() {
    static auto& loader = *new Loader;
    return loader;
}

}  // namespace

void listenForClasses() {
    hooks.didDefineClass = [] { loader().loadWhatCanBe(); };
}

}  // namespace miniobjc::runtime

void miniobjc_loadImage(const miniobjc::compiled::Image* image) {
    miniobjc::runtime::keepImageLoaded(image->address);
    miniobjc::runtime::loader().load(*image);
}
