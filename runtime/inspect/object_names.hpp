// Addresses change from run to run, so a trace calls things by names that do not: the first Dog
// that it sees is Dog#1, for as long as that object lives.
#pragma once

#include <string>
#include <unordered_map>

#include <objc/objc.h>

#include "core/base/hash_map.hpp"

namespace miniobjc::runtime {

class ObjectNames {
public:
    /// Reads the object's isa the first time, so then it has to be alive.
    std::string of(id object);
    /// For an object that may be dead already, such as the value of an ASSIGN association.
    std::string ofPossiblyDead(id object);
    /// "key#1", "weak#2": for an address that is not an object.
    std::string of(const std::string& kind, const void* address);

    bool knows(id object) const { return names_.contains(disguise(object)); }

    void forget(const void* address) { names_.erase(disguise(address)); }
    /// The name is kept for as long as the object is a zombie.
    void bury(id object);
    void forget(const std::string& kind, const void* address) {
        numberings_[kind].numbers.erase(disguise(address));
    }

private:
    std::string ofClass(Class cls);

    struct Numbering {
        std::unordered_map<std::uintptr_t, std::size_t> numbers;
        std::size_t last = 0;
    };

    std::unordered_map<std::uintptr_t, std::string> names_;
    std::unordered_map<std::uintptr_t, std::string> buried_;
    std::unordered_map<std::string, Numbering> numberings_;
    std::unordered_map<std::string, std::size_t> instancesSeen_;
    std::unordered_map<std::string, std::size_t> classesSeen_;
};

}  // namespace miniobjc::runtime
