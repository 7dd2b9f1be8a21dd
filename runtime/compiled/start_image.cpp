// The start-up object of an executable or shared object that has Objective-C in it.
//
// On a Mac, dyld shows each new image to the runtime. Nobody does that for ELF, so the image shows
// itself: the linker marks where each of its sections starts and stops, and this hands them over.
#include <miniobjc/detail/visibility.hpp>

#include "compiled/metadata.hpp"
#include "core/startup.hpp"

// Weak, since an image need not have every section; hidden, so that it never sees another's.
#define DECLARE_SECTION(Type, name)                                 \
    extern "C" [[gnu::weak]] MINIOBJC_HIDDEN Type __start_##name[]; \
    extern "C" [[gnu::weak]] MINIOBJC_HIDDEN Type __stop_##name[]
#define SECTION(name) \
    { __start_##name, __stop_##name }

DECLARE_SECTION(const char*, objc_selrefs);
DECLARE_SECTION(const miniobjc::compiled::Protocol*, objc_protolist);
DECLARE_SECTION(const void*, objc_protorefs);
DECLARE_SECTION(Class, objc_classlist);
DECLARE_SECTION(Class, objc_classrefs);
DECLARE_SECTION(const miniobjc::compiled::Category*, objc_catlist);

extern "C" [[gnu::constructor(miniobjc::runtime::ImageStarts)]] void miniobjc_startImage() {
    static constinit const miniobjc::compiled::Image image{
        &image,
        SECTION(objc_selrefs),
        SECTION(objc_protolist),
        SECTION(objc_protorefs),
        SECTION(objc_classlist),
        SECTION(objc_classrefs),
        SECTION(objc_catlist),
    };
    miniobjc_loadImage(&image);
}
