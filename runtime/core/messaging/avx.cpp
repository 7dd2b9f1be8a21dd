// Tells save_arguments.inc whether arguments may be in AVX registers, and the room to save them.
#include <cpuid.h>

#include <cstddef>

#include "core/startup.hpp"

extern "C" {
/// 0 without AVX. Set once, before any message is sent.
[[gnu::visibility("protected")]] constinit std::size_t miniobjc_avxSaveSize = 0;
/// 1 asks xgetbv which parts are in use. An older CPU knows only 0: which are switched on.
[[gnu::visibility("protected")]] constinit unsigned miniobjc_xgetbvQuestion = 0;
}

namespace miniobjc::runtime {
namespace {

struct CpuidAnswer {
    unsigned eax, ebx, ecx, edx;
};

CpuidAnswer askCpu(unsigned leaf, unsigned subleaf = 0) {
    CpuidAnswer answer{};
    __cpuid_count(leaf, subleaf, answer.eax, answer.ebx, answer.ecx, answer.edx);
    return answer;
}

/// One bit for each part of the CPU's state that the kernel has switched on.
unsigned enabledParts() {
    unsigned parts = 0;
    if ((askCpu(1).ecx & bit_OSXSAVE) != 0) {
        asm volatile("xgetbv" : "=a"(parts) : "c"(0) : "edx");
    }
    return parts;
}

}  // namespace

// Not __builtin_cpu_supports: it asks many questions, and each is slow in a virtual machine.
void measureVectorRegisters() {
    constexpr unsigned upperYmm = 2;
    constexpr unsigned upperZmm = 6;
    constexpr unsigned xsaveLayout = 0xd;
    const unsigned parts = enabledParts();
    if ((parts >> upperYmm & 1) != 0) {
        const CpuidAnswer last =
            askCpu(xsaveLayout, (parts >> upperZmm & 1) != 0 ? upperZmm : upperYmm);
        miniobjc_avxSaveSize = last.ebx + last.eax;  // Its offset and its size.
        miniobjc_xgetbvQuestion = askCpu(xsaveLayout, 1).eax >> 2 & 1;
    }
}

}  // namespace miniobjc::runtime
