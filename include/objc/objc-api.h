// The macros that the other headers use, and those that libraries test.
#pragma once

#define OBJC_API_VERSION 2
#define OBJC_NO_GC 1

/// Define it as 1 to call objc_msgSend and IMPs without a cast, as old projects do.
#ifndef OBJC_OLD_DISPATCH_PROTOTYPES
#define OBJC_OLD_DISPATCH_PROTOTYPES 0
#endif

#ifdef __cplusplus
#define OBJC_EXTERN extern "C"
#else
#define OBJC_EXTERN extern
#endif
#define OBJC_VISIBLE __attribute__((visibility("default")))
#define OBJC_EXPORT OBJC_EXTERN OBJC_VISIBLE
#define OBJC_IMPORT extern
#define OBJC_INLINE __inline

// Calls that would unbalance ARC's counting are hidden from it, as on Apple's systems.
#if defined(__OBJC__) && defined(__clang__)
#define OBJC_RETURNS_RETAINED __attribute__((ns_returns_retained))
#define OBJC_ROOT_CLASS __attribute__((objc_root_class))
#if __has_feature(objc_arc)
#define OBJC_ARC_UNAVAILABLE __attribute__((unavailable("not available under ARC")))
#endif
#else
#define OBJC_RETURNS_RETAINED
#define OBJC_ROOT_CLASS
#endif
#ifndef OBJC_ARC_UNAVAILABLE
#define OBJC_ARC_UNAVAILABLE
#endif

// Nothing refers to a file's lists of classes and categories, so a linker that collects unused
// sections may drop them, as lld does. This refers to them from a section that is always kept.
#if defined(__OBJC__) && defined(__ELF__)
__asm__(
    ".pushsection objc_classlist, \"aw\"\n1:\n.popsection\n"
    ".pushsection objc_catlist, \"aw\"\n2:\n.popsection\n"
    ".pushsection .rodata.miniobjc_lists, \"aR\"\n.balign 4\n.long 1b - ., 2b - .\n.popsection");
#endif
