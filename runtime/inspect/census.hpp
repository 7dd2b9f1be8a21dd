// The books behind the memory reports: each object made since tracking began, and each zombie.
#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include <objc/objc.h>

#include "core/base/lock.hpp"

namespace miniobjc::runtime {

struct Citizen {
    id object;
    std::string_view className;  // The census's own copy, which outlives the class.
    std::size_t number;          // Among the instances of that class, from 1.
    std::uint64_t birth;         // Among all objects.

    /// "Dog#1"
    std::string name() const;
};

/// The living objects, oldest first. While this lives, a thread that frees one of them waits.
class Census {
public:
    /// Refuses unless objects are being tracked.
    Census();

    std::vector<Citizen> citizens;

private:
    std::lock_guard<Lock> noneLeaves_;
};

/// A recording has zombies of its own, so that it can tell of a use of one. It knows where they
/// died.
void startZombiesForTrace();
void stopZombiesForTrace() noexcept;
/// Or its metaclass.
bool isZombieClass(Class cls) noexcept;

}  // namespace miniobjc::runtime
