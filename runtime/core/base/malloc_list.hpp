// The results of Apple's copy… functions, which the caller frees.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <new>
#include <string_view>
#include <vector>

namespace miniobjc::runtime {

struct FreeMemory {
    void operator()(void* memory) const noexcept { std::free(memory); }
};

template <class T>
T* callocOrThrow(std::size_t bytes) {
    void* memory = std::calloc(1, bytes);
    if (memory == nullptr) {
        throw std::bad_alloc();
    }
    return static_cast<T*>(memory);
}

/// The items and then a zero one, or null if there are none. `spareBytes` more follow them.
template <class T>
T* mallocList(const std::vector<T>& items, unsigned int* outCount, std::size_t spareBytes = 0) {
    if (outCount != nullptr) {
        *outCount = static_cast<unsigned int>(items.size());
    }
    if (items.empty()) {
        return nullptr;
    }
    T* list = callocOrThrow<T>((items.size() + 1) * sizeof(T) + spareBytes);
    std::copy(items.begin(), items.end(), list);
    return list;
}

/// A list of pointers to the elements of `range`.
template <class Range>
auto mallocListOfAddresses(Range& range, unsigned int* outCount) {
    std::vector<typename Range::pointer> addresses;
    for (auto& element : range) {
        addresses.push_back(&element);
    }
    return mallocList(addresses, outCount);
}

template <class T>
T* emptyList(unsigned int* outCount) {
    return mallocList<T>({}, outCount);
}

inline char* mallocString(std::string_view text) {
    char* copy = callocOrThrow<char>(text.size() + 1);
    text.copy(copy, text.size());
    return copy;
}

}  // namespace miniobjc::runtime
