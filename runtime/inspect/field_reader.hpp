// Turns memory into fields. A variable may hold garbage, and another thread may be changing what
// we read, so nothing here follows a pointer except through the kernel, which reports a bad one.
#pragma once

#include <objc/objc.h>

#include "core/base/address_range.hpp"
#include "inspect/heap.hpp"

namespace miniobjc::runtime {

/// `"Rex"` or `42` for a string or a number of the runtime's own; otherwise nothing.
std::optional<std::string> textOfValue(id object);

/// Locking: the caller holds Runtime.
class FieldReader {
public:
    explicit FieldReader(Heap& heap) : heap_(heap) {}

    /// Memory that is certainly there, and so can be read without the kernel.
    void trust(AddressRange range) noexcept { trusted_ = range; }
    /// Zero if it cannot be read.
    std::uintptr_t wordAt(std::uintptr_t address, std::size_t size = sizeof(id)) const noexcept;

    void read(const Shape& shape, std::uintptr_t address, const std::string& name, Hold hold,
              Fields& fields);
    /// A field that holds `pointer`, which is supposed to be an object.
    Field fieldFor(std::string name, std::uintptr_t pointer, Hold hold);

    /// How many values have been read so far.
    std::size_t effort = 0;
    /// The living things that fields have been found to lead to. Disguised.
    std::vector<std::uintptr_t> reached;
    /// The name of each weak variable that has been read, by its disguised address.
    std::unordered_map<std::uintptr_t, std::string> weakNames;

private:
    bool copy(std::uintptr_t address, void* out, std::size_t size) const noexcept;
    std::string textAt(std::uintptr_t address, std::size_t atMost) const;
    std::string valueAt(const Shape& shape, std::uintptr_t address) const;
    std::string describeStranger(std::uintptr_t pointer);
    void readPointer(const Shape& shape, std::uintptr_t address, const std::string& name, Hold hold,
                     Fields& fields);
    void readElements(const Shape& shape, std::uintptr_t address, const std::string& name,
                      Hold hold, Fields& fields);
    std::vector<std::uintptr_t> elementsAt(const Shape& shape, std::uintptr_t address,
                                           std::size_t atMost) const;

    Heap& heap_;
    AddressRange trusted_;
    int nesting_ = 0;
    std::unordered_map<std::uintptr_t, std::string> strangers_;
};

}  // namespace miniobjc::runtime
