#include "core/messaging/trampoline.hpp"

#include <sys/mman.h>

#include <set>
#include <utility>

#include "core/base/cleanup.hpp"
#include "core/classes/objc_class.hpp"
#include "core/hooks.hpp"
#include "core/messaging/asm_layout.h"
#include "core/messaging/own_code.hpp"

extern "C" {
extern const char miniobjc_trampolineCode[TRAMPOLINE_DISTANCE];
void miniobjc_enterClosure();
}

namespace miniobjc {

__thread detail::Closure* detail::miniobjc_currentClosure = nullptr;

namespace runtime {
namespace {

static_assert(offsetof(objc_class, superclass) == CLASS_SUPERCLASS);
static_assert(offsetof(objc_class, cache) == CLASS_CACHE);
static_assert(offsetof(objc_class, cache) == offsetof(detail::ClassHead, buckets));
static_assert(offsetof(objc_class, bits) == offsetof(detail::ClassHead, bits));
static_assert(sizeof(detail::BucketsPrefix) + BUCKETS_OFFSET_MASK ==
              offsetof(detail::BucketsPrefix, offsetMask));
static_assert(sizeof(bucket_t) == BUCKET_SIZE && BUCKET_SIZE == 1 << BUCKET_SHIFT);
static_assert(offsetof(bucket_t, _imp) == BUCKET_IMP);
static_assert(offsetof(Hooks, trace) == 0);
static_assert(offsetof(objc_method, description) == METHOD_NAME);
static_assert(offsetof(objc_method, imp) == METHOD_IMP);
static_assert(offsetof(TrampolineRecord, context) == TRAMPOLINE_CONTEXT);
static_assert(offsetof(TrampolineRecord, target) == TRAMPOLINE_TARGET);

struct alignas(TRAMPOLINE_SIZE) TrampolineSlot {
    TrampolineRecord record;
    TrampolineSlot* nextFree;
};
static_assert(sizeof(TrampolineSlot) == TRAMPOLINE_SIZE);

TrampolineSlot& slotOf(void* code) noexcept {
    return *reinterpret_cast<TrampolineSlot*>(static_cast<char*>(code) + TRAMPOLINE_DISTANCE);
}

class TrampolinePool {
public:
    IMP take(const TrampolineRecord& record) {
        if (firstFree_ == nullptr) {
            addBlock();
        }
        TrampolineSlot* slot = std::exchange(firstFree_, firstFree_->nextFree);
        slot->record = record;
        return reinterpret_cast<IMP>(reinterpret_cast<char*>(slot) - TRAMPOLINE_DISTANCE);
    }

    void giveBack(void* code) noexcept {
        slotOf(code) = {{}, firstFree_};
        firstFree_ = &slotOf(code);
    }

    bool contains(void* code) const noexcept {
        const auto address = reinterpret_cast<std::uintptr_t>(code);
        const auto block = blocks_.lower_bound(address);
        return block != blocks_.end() && address - *block < TRAMPOLINE_DISTANCE &&
               address % TRAMPOLINE_SIZE == 0;
    }

private:
    void addBlock() {
        constexpr std::size_t blockSize = std::size_t{2} * TRAMPOLINE_DISTANCE;
        void* memory =
            mmap(nullptr, blockSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (memory == MAP_FAILED) {
            throw std::bad_alloc();
        }
        char* code = static_cast<char*>(memory);
        withRollback(
            [&] {
                mapOwnCodeAgain({miniobjc_trampolineCode, TRAMPOLINE_DISTANCE}, code);
                blocks_.insert(reinterpret_cast<std::uintptr_t>(code));
            },
            [&] { munmap(code, blockSize); });
        // The first stays unused: clang's function sanitizer reads the bytes before a function.
        for (std::size_t offset = TRAMPOLINE_DISTANCE; (offset -= TRAMPOLINE_SIZE) != 0;) {
            giveBack(code + offset);
        }
    }

    std::set<std::uintptr_t, std::greater<>> blocks_;
    TrampolineSlot* firstFree_ = nullptr;
};

Guarded<TrampolinePool>& pool() {
    static auto& pool = *new Guarded<TrampolinePool>;
    return pool;
}

}  // namespace

IMP makeTrampoline(const TrampolineRecord& record) {
    return pool().lock()->take(record);
}

TrampolineRecord trampolineRecord(IMP imp) noexcept {
    void* code = reinterpret_cast<void*>(imp);
    const auto locked = pool().lock();
    return locked->contains(code) ? slotOf(code).record : TrampolineRecord{};
}

void rewriteTrampoline(IMP imp, const TrampolineRecord& record) noexcept {
    const auto locked = pool().lock();
    slotOf(reinterpret_cast<void*>(imp)).record = record;
}

void freeTrampoline(IMP imp) noexcept {
    pool().lock()->giveBack(reinterpret_cast<void*>(imp));
}

IMP makeClosureTrampoline(IMP function, detail::Closure* closure) {
    return makeTrampoline({miniobjc_enterClosure, closure, function});
}

}  // namespace runtime
}  // namespace miniobjc
