// The fields of the isa word, from bit 0 up. This is the one place that lists them: isa_t, the
// inline retain, objc_msgSend and the tools all derive theirs from it. It is plain enough for an
// assembler to include. runtime/core/lifetime/isa.hpp has the picture.
#pragma once

#ifdef __aarch64__
#define MINIOBJC_ISA_CLASS_BITS 45  // Linux has 48-bit addresses there.
#else
#define MINIOBJC_ISA_CLASS_BITS 44
#endif

#define MINIOBJC_ISA_FIELDS(FIELD, classBits)                                                  \
    FIELD(nonpointer, 1)           /* If 0, the word is a plain class pointer, a "raw isa". */ \
    FIELD(has_assoc, 1)            /* Has had an associated object. */                         \
    FIELD(has_cxx_dtor, 1)         /* Has ivars to destroy. */                                 \
    FIELD(shiftcls, (classBits))   /* The class's address, without its three zero bits. */     \
    FIELD(magic, 50 - (classBits)) /* Tells an object from other memory. */                    \
    FIELD(weakly_referenced, 1)    /* Has been stored in a weak variable. */                   \
    FIELD(deallocating, 1)         /* Has had its last release. */                             \
    FIELD(has_sidetable_rc, 1)     /* Has had a count too large for extra_rc. */               \
    FIELD(extra_rc, 8)             /* The retain count minus 1, or part of that. */
