// What clang writes into an object file for Objective-C, besides each class and its class_ro_t.
// `clang -S -emit-llvm` shows each layout.
#pragma once

#include <cstdint>
#include <span>

#include <objc/objc.h>

namespace miniobjc::compiled {

/// A header, and then the entries. A null list is an empty one.
template <class Entry>
struct List {
    std::uint32_t entrySize;
    std::uint32_t count;
};

template <class Entry>
std::span<const Entry> entriesOf(const List<Entry>* list) noexcept {
    return {reinterpret_cast<const Entry*>(list != nullptr ? list + 1 : nullptr),
            list != nullptr ? list->count : 0};
}

struct Method {
    const char* name;
    const char* types;
    IMP imp;
};

struct Ivar {
    /// The variable from which compiled code reads the offset. It has 64 bits on x86-64, of which
    /// these are the low ones.
    std::uint32_t* offset;
    const char* name;
    const char* type;
    std::uint32_t log2Alignment;
    std::uint32_t size;
};

struct Property {
    const char* name;
    const char* attributes;
};

struct Protocol;

struct ProtocolList {
    std::uintptr_t count;
};

inline std::span<const Protocol* const> entriesOf(const ProtocolList* list) noexcept {
    return {reinterpret_cast<const Protocol* const*>(list != nullptr ? list + 1 : nullptr),
            list != nullptr ? list->count : 0};
}

/// Each image has its own copy of each protocol that it mentions.
struct Protocol {
    void* isa;
    const char* name;
    const ProtocolList* inherited;
    const List<Method>* instanceMethods;
    const List<Method>* classMethods;
    const List<Method>* optionalInstanceMethods;
    const List<Method>* optionalClassMethods;
    const List<Property>* instanceProperties;
    std::uint32_t size;
    std::uint32_t flags;
    const char** extendedTypes;
    const char* demangledName;
    const List<Property>* classProperties;
};

struct Category {
    const char* name;
    Class cls;
    const List<Method>* instanceMethods;
    const List<Method>* classMethods;
    const ProtocolList* protocols;
    const List<Property>* instanceProperties;
    const List<Property>* classProperties;
};

template <class T>
struct Section {
    T* first;
    T* last;

    T* begin() const noexcept { return first; }
    T* end() const noexcept { return last; }
};

/// The sections of one executable or shared object, each in link order.
struct Image {
    void (*loader)(const Image* image);  // That of the copy of the runtime that it is linked to.
    Section<const char*> selectorReferences;
    Section<const Protocol*> protocols;
    Section<const void*> protocolReferences;
    Section<Class> classes;
    Section<Class> classReferences;
    Section<Class> superReferences;  // For each send to super, the sender's class or metaclass.
    Section<const Category*> categories;
};

}  // namespace miniobjc::compiled

OBJC_EXPORT void miniobjc_loadImage(const miniobjc::compiled::Image* image);
