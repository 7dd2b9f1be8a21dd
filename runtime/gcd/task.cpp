#include "gcd/task.hpp"

#include <array>
#include <atomic>

#include "compiled/block.hpp"
#include "gcd/object.hpp"

namespace miniobjc::runtime {
namespace {

/// Tasks are made on one thread and freed on another, which malloc is slow at. So a thread cuts
/// them from a sheet, which goes when its last task does.
struct Sheet {
    struct Slot {
        alignas(Task) std::byte task[sizeof(Task)];
        Sheet* sheet;
    };
    static constexpr int size = 32;

    void giveBack(int count) noexcept {
        if ((slotsOut -= count) == 0) {
            delete this;
        }
    }

    std::atomic<int> slotsOut{size};
    std::array<Slot, size> slots;
};

struct Cutter {
    Sheet* sheet = nullptr;
    int slotsLeft = 0;
};
thread_local constinit Cutter cutter;

[[gnu::noinline]] void takeSheet() {
    static const pthread_key_t key = makeThreadExitKey([](void*) {
        if (cutter.slotsLeft > 0) {
            cutter.sheet->giveBack(std::exchange(cutter.slotsLeft, 0));
        }
    });
    cutter = {new Sheet, Sheet::size};
    pthread_setspecific(key, &cutter);
}

}  // namespace

void* Task::operator new(std::size_t /*size*/) {
    if (cutter.slotsLeft == 0) {
        takeSheet();
    }
    Sheet::Slot& slot = cutter.sheet->slots[Sheet::size - cutter.slotsLeft--];
    slot.sheet = cutter.sheet;
    return &slot;
}

void Task::operator delete(void* task) noexcept {
    static_cast<Sheet::Slot*>(task)->sheet->giveBack(1);
}

Work workOf(const char* caller, dispatch_block_t block) {
    Block& given = objectArgument<Block>(caller, "block", block);
    return {reinterpret_cast<dispatch_function_t>(given.invoke), &given};
}

Work workOf(const char* caller, void* context, dispatch_function_t function) {
    if (function == nullptr) {
        refuse(ErrorKind::InvalidArgument, "{}: the function is NULL", caller);
    }
    return {function, context};
}

OwnedTask makeTask(const char* caller, dispatch_block_t block) {
    auto task = std::make_unique<Task>(workOf(caller, block));
    task->work.context = _Block_copy(block);
    task->ownsBlock = true;
    return task;
}

Task::~Task() {
    if (ownsBlock) {
        _Block_release(work.context);
    }
}

}  // namespace miniobjc::runtime
