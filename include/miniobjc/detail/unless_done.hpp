#pragma once

namespace miniobjc::detail {

/// Undoes a step if an exception comes before `isDone` is set.
template <class Undo>
struct UnlessDone {
    explicit UnlessDone(Undo undo) noexcept : undo(undo) {}
    UnlessDone(const UnlessDone&) = delete;
    ~UnlessDone() {
        if (!isDone) {
            undo();
        }
    }

    Undo undo;
    bool isDone = false;
};

}  // namespace miniobjc::detail
