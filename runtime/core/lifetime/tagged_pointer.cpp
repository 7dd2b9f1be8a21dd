#include "core/lifetime/tagged_pointer.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <random>

#include <objc/objc-internal.h>

#include "core/base/errors.hpp"
#include "core/base/process.hpp"
#include "core/classes/registry.hpp"
#include "core/startup.hpp"

uintptr_t objc_debug_taggedpointer_obfuscator = 0;

// Indexed by the bits as they are in the pointer, still scrambled, to save objc_msgSend a step.
extern "C" {
constinit std::array<std::atomic<Class>, 16> miniobjc_basicTagClasses{};
}

namespace miniobjc::runtime {

constinit bool areTagsEnabled = true;

namespace {

constexpr objc_tag_index_t extendedMarker = 7;
constexpr objc_tag_index_t firstExtendedTag = 8;
constexpr objc_tag_index_t lastExtendedTag = 263;
constexpr int extendedPayloadShift = 12;

constinit std::array<std::atomic<Class>, 256> extendedTagClasses{};

bool isExtended(const void* pointer) noexcept {
    return ((unscramble(pointer) >> 1) & 7) == extendedMarker;
}

int payloadShift(const void* pointer) noexcept {
    return isExtended(pointer) ? extendedPayloadShift : basicPayloadShift;
}

bool isValidTag(objc_tag_index_t tag) noexcept {
    return tag != extendedMarker && tag <= lastExtendedTag;
}

std::atomic<Class>& slotFor(const void* pointer) noexcept {
    const auto bits = reinterpret_cast<std::uintptr_t>(pointer);
    return isExtended(pointer) ? extendedTagClasses[(bits >> 4) & 0xff]
                               : miniobjc_basicTagClasses[bits & 0xf];
}

}  // namespace

void chooseTagObfuscator() {
    areTagsEnabled = !isOptionSet("OBJC_DISABLE_TAGGED_POINTERS");
    if (!isOptionSet("OBJC_DISABLE_TAG_OBFUSCATION")) {
        std::random_device source("/dev/urandom");  // The default, RDSEED, is slow to start.
        objc_debug_taggedpointer_obfuscator =
            std::uniform_int_distribution<std::uintptr_t>()(source) & ~std::uintptr_t{1};
    }
}

Class classOfTaggedPointer(const void* pointer) noexcept {
    return slotFor(pointer);
}

bool isTaggedPointerClass(Class cls) noexcept {
    const auto isIn = [&](const auto& slots) {
        return std::find(slots.begin(), slots.end(), cls) != slots.end();
    };
    return isIn(miniobjc_basicTagClasses) || isIn(extendedTagClasses);
}

}  // namespace miniobjc::runtime

using namespace miniobjc::runtime;

/// For tools/gdb, which can neither call functions nor count on debug information.
OBJC_EXPORT const void* const miniobjc_debugTagTables[];
const void* const miniobjc_debugTagTables[] = {&objc_debug_taggedpointer_obfuscator,
                                               &miniobjc_basicTagClasses, &extendedTagClasses};

bool _objc_taggedPointersEnabled() {
    return areTagsEnabled;
}

void _objc_registerTaggedPointerClass(objc_tag_index_t tag, Class cls) {
    if (!areTagsEnabled) {
        fatal("tagged pointers are disabled");
    }
    if (!isValidTag(tag)) {
        fatal("tag index {} is invalid", tag);
    }
    const std::lock_guard guard(runtimeLock);
    if (cls != Nil) {
        requireKnownClass(cls);
    }
    std::atomic<Class>& slot = slotFor(_objc_makeTaggedPointer(tag, 0));
    if (Class holder = slot; holder != Nil && cls != Nil && holder != cls) {
        fatal("tag index {} used for two different classes ({} and {})", tag, holder->name(),
              cls->name());
    }
    slot = cls;
}

Class _objc_getClassForTag(objc_tag_index_t tag) {
    return isValidTag(tag) ? classOfTaggedPointer(_objc_makeTaggedPointer(tag, 0)) : Nil;
}

void* _objc_makeTaggedPointer(objc_tag_index_t tag, uintptr_t payload) {
    if (!isValidTag(tag)) {
        fatal("tag index {} is invalid", tag);
    }
    const std::uintptr_t index = tag;
    const std::uintptr_t bits = tag < firstExtendedTag
                                    ? payload << basicPayloadShift | index << 1
                                    : payload << extendedPayloadShift |
                                          (index - firstExtendedTag) << 4 | extendedMarker << 1;
    return scramble(bits);
}

bool _objc_isTaggedPointer(const void* pointer) {
    return isTaggedPointer(pointer);
}

objc_tag_index_t _objc_getTaggedPointerTag(const void* pointer) {
    const std::uintptr_t bits = unscramble(pointer);
    return isExtended(pointer) ? ((bits >> 4) & 0xff) + firstExtendedTag : (bits >> 1) & 7;
}

uintptr_t _objc_getTaggedPointerValue(const void* pointer) {
    return unscramble(pointer) >> payloadShift(pointer);
}

intptr_t _objc_getTaggedPointerSignedValue(const void* pointer) {
    return static_cast<std::intptr_t>(unscramble(pointer)) >> payloadShift(pointer);
}
