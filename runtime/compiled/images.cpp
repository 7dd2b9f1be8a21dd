#include "compiled/images.hpp"

#include <dlfcn.h>

#include <atomic>
#include <cstdlib>
#include <memory>
#include <set>

#include <objc/runtime.h>

#include "core/base/chain_hook.hpp"
#include "core/base/malloc_list.hpp"

namespace miniobjc::runtime {
namespace {

/// Null for an address on the heap.
const char* imageContaining(const void* address) {
    Dl_info info{};
    return dladdr(address, &info) != 0 ? info.dli_fname : nullptr;
}

BOOL imageNameFromLoader(Class cls, const char** outName) {
    *outName = imageContaining(cls);
    return *outName != nullptr;
}

constinit std::atomic<objc_hook_getImageName> imageNameHook{imageNameFromLoader};

/// Calls `visit(cls, imageName)` for each class that lies in an image.
template <class Visit>
void forEachClassInImage(const Visit& visit) {
    unsigned int count = 0;
    const std::unique_ptr<Class[], decltype(&std::free)> classes(objc_copyClassList(&count),
                                                                 &std::free);
    for (unsigned int index = 0; index < count; ++index) {
        if (const char* image = imageContaining(classes[index])) {
            visit(classes[index], image);
        }
    }
}

}  // namespace

void keepImageLoaded(const void* address) {
    if (const char* name = imageContaining(address)) {
        dlopen(name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
        dlerror();  // It fails for the executable, which stays anyway.
    }
}

}  // namespace miniobjc::runtime

using namespace miniobjc::runtime;

const char* class_getImageName(Class cls) {
    const char* name = nullptr;
    return cls != Nil && imageNameHook.load()(cls, &name) ? name : nullptr;
}

void objc_setHook_getImageName(objc_hook_getImageName hook, objc_hook_getImageName* outFormer) {
    chainHook(imageNameHook, hook, outFormer);
}

const char** objc_copyImageNames(unsigned int* outCount) {
    std::set<const char*> names;
    forEachClassInImage([&](Class, const char* image) { names.insert(image); });
    return mallocList<const char*>({names.begin(), names.end()}, outCount);
}

const char** objc_copyClassNamesForImage(const char* image, unsigned int* outCount) {
    std::vector<const char*> names;
    forEachClassInImage([&](Class cls, std::string_view own) {
        if (image != nullptr && own == image) {
            names.push_back(class_getName(cls));
        }
    });
    return mallocList(names, outCount);
}
