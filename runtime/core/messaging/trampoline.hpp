// Fresh function addresses, for IMPs that carry data: lambdas with captures, and blocks.
//
// A trampoline is a few instructions that find a record at a fixed distance from themselves, and
// jump to its `entry` with the record's address in a scratch register (r11, or x17 on AArch64).
// All are alike, so the library has a page of them, which is mapped again for each page of records.
// No memory is ever both written and run, which some systems forbid.
#pragma once

#include <objc/objc.h>
#include <miniobjc/detail/closure.hpp>

namespace miniobjc::runtime {

struct TrampolineRecord {
    IMP entry;  // Assembly that passes `context` on in its own way, and jumps to `target`.
    void* context;
    IMP target;
};

MINIOBJC_EXPORT IMP makeTrampoline(const TrampolineRecord& record);
/// The record behind `imp`; all null if `imp` is not a live trampoline.
MINIOBJC_EXPORT TrampolineRecord trampolineRecord(IMP imp) noexcept;
/// No thread may be calling it.
MINIOBJC_EXPORT void rewriteTrampoline(IMP imp, const TrampolineRecord& record) noexcept;
MINIOBJC_EXPORT void freeTrampoline(IMP imp) noexcept;

/// An IMP that sets miniobjc_currentClosure and goes on to `function`, arguments untouched.
MINIOBJC_EXPORT IMP makeClosureTrampoline(IMP function, detail::Closure* closure);

}  // namespace miniobjc::runtime
