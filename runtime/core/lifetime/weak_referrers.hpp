// The weak variables that point to one object. Most objects have one, which needs no table.
#pragma once

#include <memory>

#include <objc/objc.h>

#include "core/base/hash_map.hpp"

namespace miniobjc::runtime {

class WeakReferrers {
public:
    std::uintptr_t identity = 0;  // What each Weak<T> among them compares by; 0 until there is one.

    bool empty() const noexcept { return first_ == 0 && (others_ == nullptr || others_->empty()); }

    /// It cannot fail if there is no other variable.
    void add(id* variable) {
        const std::uintptr_t key = disguise(variable);
        if (key == first_ || (others_ != nullptr && others_->find(key) != nullptr)) {
            return;
        }
        if (first_ == 0) {
            first_ = key;
            return;
        }
        if (others_ == nullptr) {
            others_ = std::make_unique<Table>();
        }
        (*others_)[key];
    }

    /// Puts `next` in the place of `variable`, or nothing if it is null. False if that is unknown.
    bool replace(id* variable, id* next) noexcept {
        const std::uintptr_t key = next != nullptr ? disguise(next) : 0;
        if (disguise(variable) == first_) {
            first_ = key;
            return true;
        }
        auto entry = others_ != nullptr ? others_->take(disguise(variable)) : nullptr;
        const bool isKnown = entry != nullptr;
        if (isKnown && next != nullptr && others_->find(key) == nullptr) {
            entry->key = key;
            others_->insert(std::move(entry));
        }
        return isKnown;
    }

    template <class Visit>
    void forEach(const Visit& visit) const {
        if (first_ != 0) {
            visit(reinterpret_cast<id*>(~first_));
        }
        if (others_ != nullptr) {
            for (const auto& entry : *others_) {
                visit(reinterpret_cast<id*>(~entry.key));
            }
        }
    }

private:
    using Table = HashMap<std::uintptr_t>;

    std::uintptr_t first_ = 0;  // Disguised, as the others are.
    std::unique_ptr<Table> others_;
};

}  // namespace miniobjc::runtime
