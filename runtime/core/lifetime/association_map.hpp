// One object's associations. They stay in order, so that teardown is the same on every run.
#pragma once

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <memory>
#include <utility>

#include <objc/runtime.h>

#include "core/base/hash_map.hpp"

namespace miniobjc::runtime {

struct ObjcAssociation {
    objc_AssociationPolicy policy = 0;
    id value = nil;
};

/// Most objects have one association, which then needs no memory besides the map's own. A few are
/// searched one by one, and only many get an index.
class ObjectAssociationMap {
public:
    struct Entry {
        const void* key;
        ObjcAssociation association;  // With no value, it is a hole that a removal has left.
    };

    ObjcAssociation* find(const void* key) noexcept {
        if (index_ != nullptr) [[unlikely]] {
            const std::size_t* position = index_->find(key);
            return position != nullptr ? &entries_[*position].association : nullptr;
        }
        for (Entry& entry : entries_) {
            if (entry.key == key) {
                return &entry.association;
            }
        }
        return nullptr;
    }

    /// The key must be new.
    void add(const void* key, ObjcAssociation association) {
        if (entries_.size() == entries_.capacity()) {
            entries_.reserve(2 * entries_.size());
        }
        if (index_ == nullptr && entries_.size() == fewKeys) {
            auto index = std::make_unique<Index>();
            indexEntries(*index);
            index_ = std::move(index);
        }
        if (index_ != nullptr) {
            (*index_)[key] = entries_.size();
        }
        entries_.push_back({key, association});
    }

    /// Returns what was there, if anything.
    ObjcAssociation remove(const void* key) noexcept {
        ObjcAssociation* found = find(key);
        const ObjcAssociation former =
            found != nullptr ? std::exchange(*found, {}) : ObjcAssociation{};
        if (index_ != nullptr) {
            index_->take(key);
        }
        if (index_ == nullptr || index_->size() <= entries_.size() / 2) {
            closeHoles();
        }
        return former;
    }

    bool empty() const noexcept { return entries_.empty(); }

    /// Oldest first.
    template <class Visit>
    void forEach(const Visit& visit) const {
        for (const Entry& entry : entries_) {
            if (entry.association.value != nil) {
                visit(entry.key, entry.association);
            }
        }
    }

private:
    using Index = HashMap<const void*, std::size_t>;
    static constexpr std::size_t fewKeys = 8;

    void indexEntries(Index& index) {
        for (std::size_t position = 0; position < entries_.size(); ++position) {
            index[entries_[position].key] = position;
        }
    }

    void closeHoles() noexcept {
        const auto isHole = [](const Entry& entry) { return entry.association.value == nil; };
        entries_.erase(std::remove_if(entries_.begin(), entries_.end(), isHole), entries_.end());
        if (index_ != nullptr) {
            indexEntries(*index_);  // It has every key already, so this needs no memory.
        }
    }

    boost::container::small_vector<Entry, 1> entries_;
    std::unique_ptr<Index> index_;
};

}  // namespace miniobjc::runtime
