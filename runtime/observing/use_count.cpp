#include "observing/use_count.hpp"

#include <objc/objc-internal.h>

#include "core/base/trace.hpp"
#include "core/lifetime/side_table.hpp"
#include "observing/observed_object.hpp"

namespace miniobjc::runtime {
namespace {

isa_t countOfOne() {
    isa_t isa = isa_t::raw(classOf<ObservedObject>().get());
    isa.nonpointer = 1;
    isa.magic = isa_t::magicValue;
    isa.has_assoc = 1;  // Others can reach it without owning it, so it must not pass for plain.
    return isa;
}

}  // namespace

UseCount::UseCount() : word_{countOfOne()} {}

bool UseCount::tryAddSlowly() noexcept {
    if (!isTracing()) {
        return _objc_rootTryRetain(&word_);
    }
    unsigned seen = whileTracing_;
    while (seen != 0 && !whileTracing_.compare_exchange_weak(seen, seen + 1)) {
    }
    return seen != 0;
}

bool UseCount::dropSlowly() noexcept {
    if (isTracing()) {
        return --whileTracing_ == 0;
    }
    const bool wasLast = _objc_rootReleaseWasZero(&word_);
    if (wasLast && word_.isa.load().has_sidetable_rc) {
        LockedSideTable(&word_)->refcnts.take(disguise(&word_));
    }
    return wasLast;
}

}  // namespace miniobjc::runtime
