// The start-up object of an executable or shared object that has Objective-C in it.
//
// On a Mac, dyld shows each new image to the runtime. Nobody does that for ELF, so the image shows
// itself.
#include "compiled/sections.hpp"
#include "core/startup.hpp"

MINIOBJC_DEFINE_IMAGE(miniobjc_thisImage, objc);

// A note that leads here, for a library that starts earlier and uses this image. See images.cpp.
asm(".pushsection .note.miniobjc.image, \"a\", %note\n"
    ".balign 4\n"
    ".long 15, 4, 1\n"  // The sizes of the name and of the contents, and the type.
    ".asciz \"miniobjc image\"\n"
    ".balign 4\n"
    ".long miniobjc_thisImage - .\n"
    ".popsection");

extern "C" [[gnu::constructor(miniobjc::runtime::ImageStarts)]] void miniobjc_startImage() {
    miniobjc_loadImage(&miniobjc_thisImage);
}
