// The start-up object of an executable or shared object that has Objective-C in it.
//
// On a Mac, dyld shows each new image to the runtime. Nobody does that for ELF, so the image shows
// itself.
#include "compiled/sections.hpp"
#include "core/startup.hpp"

MINIOBJC_DEFINE_IMAGE(thisImage, objc);

extern "C" [[gnu::constructor(miniobjc::runtime::ImageStarts)]] void miniobjc_startImage() {
    miniobjc_loadImage(&thisImage);
}
