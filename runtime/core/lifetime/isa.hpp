// The first word of every object. A class's address needs only 44 of its 64 bits, so the rest hold
// the retain count and the flags that let teardown skip work. This is objc4-750's x86-64 layout:
//
//   63      56  55   54   53   52   47 46                        3  2   1   0
//  +----------+----+----+----+--------+---------------------------+---+---+---+
//  | extra_rc | sc | de | wr | magic  |         shiftcls          | c | a | n |
//  +----------+----+----+----+--------+---------------------------+---+---+---+
//                              111u11
//                                 ^ bit 49
//
// Bit 49 is the one zero in magic's 0x3b, and we use it as "unsettled". It is set while the C++
// constructors or destructors of an object run, if some of its members may be there and others not.
// A typed send then does not reach an override that would use the missing ones.
//
// AArch64 Linux has 48-bit addresses, so there shiftcls takes bit 47 from magic.
#pragma once

#include <bit>
#include <cstdint>

#include <objc/objc.h>
#include <miniobjc/detail/layout.hpp>

struct isa_t {
#define DECLARE_FIELD(name, width) std::uintptr_t name : width;
    MINIOBJC_ISA_FIELDS(DECLARE_FIELD, MINIOBJC_ISA_CLASS_BITS)  // <miniobjc/detail/isa_fields.h>
#undef DECLARE_FIELD

    static constexpr std::uintptr_t magicValue = 0x3b >> (MINIOBJC_ISA_CLASS_BITS - 44);
    static constexpr std::uintptr_t maxExtraCount = UINTPTR_MAX / miniobjc::detail::isaCountOne;
    static constexpr std::uintptr_t halfCount = (maxExtraCount + 1) / 2;

    static_assert((magicValue << (3 + MINIOBJC_ISA_CLASS_BITS) & miniobjc::detail::isaUnsettled) ==
                  0);

    static isa_t raw(Class cls) noexcept {
        return std::bit_cast<isa_t>(cls);
    }

    static bool canHold(Class cls) noexcept {
        return raw(cls).cls() == cls;
    }

    std::uintptr_t bits() const noexcept {
        return std::bit_cast<std::uintptr_t>(*this);
    }

    /// The class is in the same bits whether the word is packed or raw.
    Class cls() const noexcept {
        return reinterpret_cast<Class>(bits() & miniobjc::detail::isaClassMask);
    }

    /// Whether teardown has nothing to do but free the memory.
    bool isPlain() const noexcept {
        return nonpointer && !weakly_referenced && !has_assoc && !has_cxx_dtor && !has_sidetable_rc;
    }

    /// Whether objc_destructInstance has run on the object, which wipes the magic.
    bool isDestructed() const noexcept {
        return nonpointer && magic == 0;
    }
};
