// Takes over what Apple's `copy…` functions return.
#pragma once

#include <cstdlib>
#include <string>
#include <vector>

#include "support/catch.hpp"

namespace test {

/// Also checks what every list promises: a terminator, and NULL when it is empty (CLS-9).
template <class Item, class... Parameters, class... Arguments>
std::vector<Item> copiedList(Item* (*copy)(Parameters...), Arguments... arguments) {
    unsigned int count = 99;
    Item* list = copy(arguments..., &count);
    CHECK((count == 0 ? list == nullptr : list[count] == nullptr));
    std::vector<Item> items(list, list + count);
    std::free(list);
    std::free(copy(arguments..., nullptr));
    return items;
}

inline std::string copiedText(char* text) {
    std::string copy = text != nullptr ? text : "(null)";
    std::free(text);
    return copy;
}

}  // namespace test
