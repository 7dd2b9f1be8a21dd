// Which block from malloc an address lies in. malloc does not say, and a look back for a header
// takes ordinary numbers for one. So we walk glibc's chunks from the start of their heap.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/base/address_range.hpp"

namespace miniobjc::runtime {

/// For one search: each heap is taken as it was when first asked about. Other threads may go on
/// allocating, since memory is read only through the kernel.
class MallocBlocks {
public:
    MallocBlocks();
    MallocBlocks(const MallocBlocks&) = delete;
    ~MallocBlocks();

    /// The block in use that the address is in, or just behind. Empty if that memory is free, and
    /// nothing if we cannot tell. With another malloc, only the start of a block may be known.
    /// Under a sanitizer, all counts as free but the first kilobyte of each block.
    std::optional<AddressRange> around(std::uintptr_t address);

private:
    /// Its ranges count from its start. As addresses, they would seem to hold every object.
    struct Mapping {
        AddressRange range;
        bool isWalked = false;
        std::vector<AddressRange> heaps = {};
        std::vector<AddressRange> blocks = {};
    };

    std::uintptr_t wordAt(std::uintptr_t address);
    void findTcacheKey();
    bool walkChunks(Mapping& mapping, AddressRange heap);
    template <class Bounds>
    void walkHeap(Mapping& mapping, const Bounds& bounds);
    void walk(Mapping& mapping);
    std::optional<AddressRange> startingAt(std::uintptr_t address);

    const int memory_;
    std::vector<Mapping> mappings_;
    std::uintptr_t tcacheKey_ = 0;
    std::uintptr_t pageStart_ = 0;
    std::array<std::uintptr_t, 512> page_{};
};

}  // namespace miniobjc::runtime
