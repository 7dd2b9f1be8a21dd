// How an image finds its own metadata: the linker marks where each section starts and stops.
#pragma once

#include <miniobjc/detail/visibility.hpp>

#include "compiled/metadata.hpp"

// Weak, since an image need not have every section; hidden, so that it never sees another's.
#define MINIOBJC_DECLARE_SECTION(Type, name)                        \
    extern "C" [[gnu::weak]] MINIOBJC_HIDDEN Type __start_##name[]; \
    extern "C" [[gnu::weak]] MINIOBJC_HIDDEN Type __stop_##name[]
#define MINIOBJC_SECTION(name) \
    { __start_##name, __stop_##name }

/// Defines `image`, of the sections whose names begin with `prefix`.
#define MINIOBJC_DEFINE_IMAGE(image, prefix)                                                   \
    MINIOBJC_DECLARE_SECTION(const char*, prefix##_selrefs);                                   \
    MINIOBJC_DECLARE_SECTION(const miniobjc::compiled::Protocol*, prefix##_protolist);         \
    MINIOBJC_DECLARE_SECTION(const void*, prefix##_protorefs);                                 \
    MINIOBJC_DECLARE_SECTION(Class, prefix##_classlist);                                       \
    MINIOBJC_DECLARE_SECTION(Class, prefix##_classrefs);                                       \
    MINIOBJC_DECLARE_SECTION(Class, prefix##_superrefs);                                       \
    MINIOBJC_DECLARE_SECTION(const miniobjc::compiled::Category*, prefix##_catlist);           \
    extern "C" [[gnu::used]] MINIOBJC_HIDDEN constinit const miniobjc::compiled::Image image { \
        miniobjc_loadImage, MINIOBJC_SECTION(prefix##_selrefs),                                \
            MINIOBJC_SECTION(prefix##_protolist), MINIOBJC_SECTION(prefix##_protorefs),        \
            MINIOBJC_SECTION(prefix##_classlist), MINIOBJC_SECTION(prefix##_classrefs),        \
            MINIOBJC_SECTION(prefix##_superrefs), MINIOBJC_SECTION(prefix##_catlist)           \
    }
