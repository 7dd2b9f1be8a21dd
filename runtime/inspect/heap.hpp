// The objects, blocks and __block variables that a trace has seen come into being.
#pragma once

#include <map>
#include <unordered_map>

#include "core/base/hash_map.hpp"
#include "inspect/fields.hpp"
#include "inspect/shapes.hpp"

namespace miniobjc::runtime {

struct HeapThing {
    enum Kind : std::uint8_t { Object, Block, Box };

    Portrait portrait;
    Kind kind;
    std::uintptr_t disguised;  // So that LeakSanitizer still finds leaks.
    std::size_t size;
    int thread;              // The last to have an event about it.
    bool isBuilt = false;    // Its constructor is over.
    bool isSettled = false;  // It is being taken apart, and is not to be read again.
    Member variable = {};    // Of a box, once a frame or a block has shown what it is.

    std::uintptr_t address() const noexcept { return ~disguised; }
};

/// All by disguised address.
struct Heap {
    std::map<std::size_t, HeapThing> living;  // By order of birth.
    std::unordered_map<std::uintptr_t, std::size_t> births;
    std::unordered_map<std::uintptr_t, std::string> dead;
    std::unordered_map<std::uintptr_t, std::uintptr_t> weakVariables;  // To their objects.

    HeapThing* find(std::uintptr_t address) {
        const auto birth = births.find(~address);
        return birth != births.end() ? &living.at(birth->second) : nullptr;
    }
};

}  // namespace miniobjc::runtime
