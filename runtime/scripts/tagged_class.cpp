// Tagged-pointer classes from the C++ door. core/lifetime/tagged_pointer.hpp has the bits.
#include <mutex>

#include <objc/objc-internal.h>
#include <miniobjc/tagged.hpp>

#include "core/base/errors.hpp"
#include "core/classes/objc_class.hpp"
#include "core/lifetime/tagged_pointer.hpp"

namespace miniobjc::detail {

using namespace runtime;

namespace {

/// An extended one, from the top down: programs that choose their own begin at the bottom.
objc_tag_index_t freeTagFor(std::string_view name) {
    if (!areTagsEnabled) {
        refuse(ErrorKind::InvalidArgument,
               "the tagged class {} cannot be defined: OBJC_DISABLE_TAGGED_POINTERS is set", name);
    }
    constexpr objc_tag_index_t first = 8;
    for (objc_tag_index_t tag = first + 255; tag >= first; --tag) {
        if (_objc_getClassForTag(tag) == Nil) {
            return tag;
        }
    }
    refuse(ErrorKind::OutOfRange, "the tagged class {} cannot be defined: all 256 tags are taken",
           name);
}

}  // namespace

Site defineTaggedClass(std::string_view name, const ClassInfo& info) {
    return reportingErrors([&] {
        static auto& choosing = *new std::recursive_mutex;  // An error handler may define another.
        const std::lock_guard guard(choosing);
        const objc_tag_index_t tag = freeTagFor(name);
        const Site site = defineClass(name, info);
        if (site.cls != Nil) {
            _objc_registerTaggedPointerClass(tag, site.cls);
            std::atomic_ref(site.cls->data()->tag) = tag;
        }
        return site;
    });
}

objc_object* makeTagged(objc_class* cls, std::uint64_t payload) {
    const objc_tag_index_t tag = cls != Nil ? std::atomic_ref(cls->data()->tag).load() : 0;
    if (tag == 0 && cls != Nil) {
        report({ErrorKind::WrongClass,
                fmt::format("{} has no tag: define it with defineTaggedClass", cls->name())});
    }
    return tag != 0 ? static_cast<id>(_objc_makeTaggedPointer(tag, payload)) : nil;
}

std::uint64_t payloadOf(const void* tagged) noexcept {
    return _objc_getTaggedPointerValue(tagged);
}

}  // namespace miniobjc::detail
