#include "observing/mutator.hpp"

namespace miniobjc::runtime {

std::span<const Mutator> mutators() noexcept {
    static constexpr Mutator all[] = {
        {"insertObject:in<Key>AtIndex:", 2, 1, ChangeKind::Insertion},
        {"insert<Key>:atIndexes:", 2, 1, ChangeKind::Insertion},
        {"removeObjectFrom<Key>AtIndex:", 1, 0, ChangeKind::Removal},
        {"remove<Key>AtIndexes:", 1, 0, ChangeKind::Removal},
        {"replaceObjectIn<Key>AtIndex:withObject:", 2, 0, ChangeKind::Replacement},
        {"replace<Key>AtIndexes:with<Key>:", 2, 0, ChangeKind::Replacement},
        {"add<Key>Object:", 1, 0, {}, SetMutation::Union},
        {"add<Key>:", 1, 0, {}, SetMutation::Union},
        {"remove<Key>Object:", 1, 0, {}, SetMutation::Minus},
        {"remove<Key>:", 1, 0, {}, SetMutation::Minus},
        {"intersect<Key>:", 1, 0, {}, SetMutation::Intersect},
    };
    return all;
}

bool Mutator::takes(char code) const noexcept {
    const std::string_view codes = mutation != SetMutation::None ? "@" : "@iIqQ";
    return codes.find(code) != std::string_view::npos;
}

std::optional<Edit> Mutator::editOf(char code, const void* address) const {
    if (code != '@') {
        const bool isShort = code == 'i' || code == 'I';
        return Edit{kind, IndexSet{isShort ? *static_cast<const unsigned*>(address)
                                           : *static_cast<const std::size_t*>(address)}};
    }
    id object = *static_cast<const id*>(address);
    if (mutation == SetMutation::None) {
        const IndexSet indexes = IndexSet::from(object);
        return indexes ? Edit{kind, indexes} : Edit{};
    }
    // A copy, since it may be the very set that is edited.
    const Set members = pattern.ends_with("Object:") ? (object != nil ? Set{object} : Set())
                        : Set::from(object)          ? Set(Set::from(object).elements())
                                                     : Set();
    return members ? std::optional(Edit::ofSet(mutation, members)) : std::nullopt;
}

}  // namespace miniobjc::runtime
