// Hands UIKit's classes to the runtime, as compiled/frameworks_image.cpp does Foundation's.
#include <objc/objc-arc.h>

#include "compiled/images.hpp"
#include "compiled/sections.hpp"
#include "core/startup.hpp"
#include "inspect/tracing.hpp"

using namespace miniobjc::runtime;

MINIOBJC_DEFINE_IMAGE(miniobjc_uikitImage, objc);

/// Apple's UIKit does not use ARC, so a weak outlet may be given a button that it has just made.
extern "C" MINIOBJC_HIDDEN id __wrap_objc_autoreleaseReturnValue(id object) {
    return objc_autorelease(object);
}

[[gnu::constructor(ImageStarts)]] static void startUIKit() {
    setStartingUp(true);
    loadFramework(miniobjc_uikitImage);
    setStartingUp(false);
}
