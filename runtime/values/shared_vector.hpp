// What the collections keep their contents in: a vector that is cheap to change at both ends, and
// cheap to copy. Copies share one block of memory until one of them changes, so whoever runs a
// user's code for each element can walk a snapshot at no cost.
//
//   | owners, capacity | room ... | begin_ ... end_ | ... room |
#pragma once

#include <algorithm>
#include <atomic>
#include <cstring>
#include <memory>
#include <utility>

namespace miniobjc::runtime {

/// A T must survive being moved by memcpy, as a Ref does. All zeros is an empty vector.
template <class T>
class SharedVector {
public:
    SharedVector() = default;
    SharedVector(const SharedVector& other) noexcept
        : block_(other.block_), begin_(other.begin_), end_(other.end_) {
        if (block_ != nullptr) {
            block_->owners.fetch_add(1, std::memory_order_relaxed);
        }
    }
    SharedVector(SharedVector&& other) noexcept { swap(other); }
    SharedVector& operator=(SharedVector other) noexcept {
        swap(other);
        return *this;
    }
    ~SharedVector() {
        if (block_ != nullptr && (!isShared() || --block_->owners == 0)) {
            std::destroy(begin_, end_);
            ::operator delete(block_);
        }
    }

    template <class Iterator>
    SharedVector(Iterator first, std::size_t count) {
        reserve(count);
        end_ = std::uninitialized_copy_n(first, count, begin_);
    }

    std::size_t size() const noexcept { return end_ - begin_; }
    const T* begin() const noexcept { return begin_; }
    const T* end() const noexcept { return end_; }
    const T& operator[](std::size_t index) const noexcept { return begin_[index]; }

    /// The first element, of a vector that is now shared with no other.
    T* edit() {
        if (block_ != nullptr && isShared()) [[unlikely]] {
            unshare();
        }
        return begin_;
    }

    void reserve(std::size_t count) {
        if (count > size()) {
            edit();
            moveToNewBlock(0, count - size());
        }
    }

    void append(T element) {
        if (roomBehind() == 0 || isShared()) [[unlikely]] {
            *insert(size()) = std::move(element);
        } else {
            new (end_++) T(std::move(element));
        }
    }

    /// Makes `count` empty elements at `index`, by moving the shorter side, and gives the first.
    [[gnu::noinline]] T* insert(std::size_t index, std::size_t count = 1) {
        edit();
        if (count == 0) {
            return begin_ + index;
        }
        // Room in proportion to the size pays for the move. The other end keeps what it can use.
        const std::size_t ample = count + size() + 3;
        if (const std::size_t after = size() - index; index < after) {
            if (roomInFront() < count) {
                moveToNewBlock(ample, std::min(roomBehind(), size()));
            }
            relocate(begin_, index, begin_ - count);
            begin_ -= count;
        } else {
            if (roomBehind() < count) {
                moveToNewBlock(std::min(roomInFront(), size() / 2), ample);
            }
            relocate(begin_ + index, after, begin_ + index + count);
            end_ += count;
        }
        std::uninitialized_value_construct_n(begin_ + index, count);
        return begin_ + index;
    }

    /// The elements must have been emptied, through `edit`: no user's code may run in here.
    void erase(std::size_t index, std::size_t count = 1) noexcept {
        if (const std::size_t after = size() - index - count; index < after) {
            relocate(begin_, index, begin_ + count);
            begin_ += count;
        } else {
            relocate(begin_ + index + count, after, begin_ + index);
            end_ -= count;
        }
    }

private:
    struct Block {
        std::atomic<std::size_t> owners;
        std::size_t capacity;

        T* slots() noexcept { return reinterpret_cast<T*>(this + 1); }
    };

    bool isShared() const noexcept { return block_->owners.load(std::memory_order_acquire) != 1; }
    std::size_t roomInFront() const noexcept {
        return block_ != nullptr ? begin_ - block_->slots() : 0;
    }
    std::size_t roomBehind() const noexcept {
        return block_ != nullptr ? block_->slots() + block_->capacity - end_ : 0;
    }

    static void relocate(T* from, std::size_t count, T* to) noexcept {
        if (count > 0) {
            std::memmove(static_cast<void*>(to), static_cast<void*>(from), count * sizeof(T));
        }
    }

    [[gnu::noinline]] void unshare() { *this = SharedVector(begin_, size()); }

    [[gnu::noinline]] void moveToNewBlock(std::size_t front, std::size_t behind) {
        const std::size_t count = size();
        const std::size_t capacity = front + count + behind;
        auto* block = new (::operator new(sizeof(Block) + capacity * sizeof(T))) Block{1, capacity};
        relocate(begin_, count, block->slots() + front);
        if (block_ != nullptr) {
            ::operator delete(block_);
        }
        block_ = block;
        begin_ = block->slots() + front;
        end_ = begin_ + count;
    }

    void swap(SharedVector& other) noexcept {
        std::swap(block_, other.block_);
        std::swap(begin_, other.begin_);
        std::swap(end_, other.end_);
    }

    Block* block_ = nullptr;
    T* begin_ = nullptr;
    T* end_ = nullptr;
};

}  // namespace miniobjc::runtime
