// Which of Apple's systems a program is told that it is on: macOS, or with -DTARGET_OS_IPHONE=1
// the iOS simulator. Libraries test these with #if, where a missing name is silently 0.
#pragma once

#ifndef TARGET_OS_IPHONE
#define TARGET_OS_IPHONE 0
#endif

#define TARGET_OS_MAC 1  // Any of Apple's systems.
#define TARGET_OS_OSX (!TARGET_OS_IPHONE)
#define TARGET_OS_IOS TARGET_OS_IPHONE
#define TARGET_OS_SIMULATOR TARGET_OS_IPHONE
#define TARGET_IPHONE_SIMULATOR TARGET_OS_SIMULATOR
#define TARGET_OS_EMBEDDED 0
#define TARGET_OS_MACCATALYST 0
#define TARGET_OS_TV 0
#define TARGET_OS_VISION 0
#define TARGET_OS_WATCH 0
#define TARGET_OS_WIN32 0

#ifdef __aarch64__
#define TARGET_CPU_ARM64 1
#else
#define TARGET_CPU_ARM64 0
#endif
#define TARGET_CPU_X86_64 (!TARGET_CPU_ARM64)
#define TARGET_CPU_ARM 0
#define TARGET_CPU_X86 0

#define TARGET_RT_64_BIT 1
#define TARGET_RT_BIG_ENDIAN 0
#define TARGET_RT_LITTLE_ENDIAN 1
