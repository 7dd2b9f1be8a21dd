// The functions of <objc/runtime.h> that take a block.

#include <dlfcn.h>

#include <string_view>

#include <objc/objc-arc.h>
#include <objc/runtime.h>

#include "compiled/block.hpp"
#include "compiled/images.hpp"
#include "core/base/cleanup.hpp"
#include "core/base/errors.hpp"
#include "core/classes/protocol.hpp"
#include "core/classes/registry.hpp"
#include "core/messaging/trampoline.hpp"

extern "C" {
void miniobjc_enterBlock();
void miniobjc_enterBlockStret();
}

namespace miniobjc::runtime {
namespace {

bool descendsFrom(Class cls, Class ancestor) {
    return cls != Nil && cls != ancestor && cls->isSubclassOf(ancestor);
}

/// The two ways to name an executable or shared object.
struct ImageNames {
    const void* handle = OBJC_DYNAMIC_CLASSES;  // glibc's dlopen returns the link map.
    const void* base = OBJC_DYNAMIC_CLASSES;
};

ImageNames imageAround(const void* address) {
    Dl_info info{};
    void* linkMap = nullptr;
    const bool isFound = dladdr1(address, &info, &linkMap, RTLD_DL_LINKMAP) != 0;
    return isFound ? ImageNames{linkMap, info.dli_fbase} : ImageNames{};
}

bool isIn(Class cls, const void* image) {
    const ImageNames home = imageAround(cls);
    return image == home.handle || image == home.base;
}

}  // namespace
}  // namespace miniobjc::runtime

using namespace miniobjc::runtime;

IMP imp_implementationWithBlock(id block) {
    return reportingErrors([&] {
        requireNonNull(block, "imp_implementationWithBlock: the block");
        if (!descendsFrom(object_getClass(block), &NSBlockClass)) {
            refuse(miniobjc::ErrorKind::WrongClass,
                   "imp_implementationWithBlock: an instance of {} is not a block",
                   object_getClassName(block));
        }
        Block* copy = asBlock(_Block_copy(block));
        const bool isStret = copy->has(BlockFlag::HasSignature | BlockFlag::ReturnsInMemory);
        const IMP entry = isStret ? miniobjc_enterBlockStret : miniobjc_enterBlock;
        return withRollback(
            [&] {
                return makeTrampoline({entry, copy, copy->invoke});
            },
            [&] { _Block_release(copy); });
    });
}

id imp_getBlock(IMP imp) {
    const TrampolineRecord record = trampolineRecord(imp);
    const bool isBlock =
        record.entry == miniobjc_enterBlock || record.entry == miniobjc_enterBlockStret;
    return isBlock ? static_cast<id>(record.context) : nil;
}

BOOL imp_removeBlock(IMP imp) {
    id block = imp_getBlock(imp);
    if (block != nil) {
        freeTrampoline(imp);
        _Block_release(block);
    }
    return block != nil;
}

void objc_enumerateClasses(const void* image, const char* namePrefix, Protocol* conformingTo,
                           Class subclassing, objc_class_visitor_t visitor) {
    if (image == nullptr) {
        image = imageAround(__builtin_return_address(0)).handle;
    }
    const auto isWanted = [&](Class cls) {
        return (namePrefix == nullptr ||
                std::string_view(class_getName(cls)).starts_with(namePrefix)) &&
               (subclassing == Nil || descendsFrom(cls, subclassing)) &&
               (conformingTo == nullptr || conformsOrInherits(cls, conformingTo)) &&
               isIn(cls, image);
    };
    reportingErrors([&] {
        requireNonNull(visitor, "objc_enumerateClasses: the block");
        std::vector<Class> classes = registeredClasses();
        // Choose before visiting, because the block may dispose of classes.
        std::erase_if(classes, [&](Class cls) { return !isWanted(cls); });
        BOOL stop = NO;
        for (auto cls = classes.begin(); cls != classes.end() && !stop; ++cls) {
            callBlock(visitor, *cls, &stop);
        }
    });
}
