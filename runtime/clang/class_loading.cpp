#include "clang/class_loading.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "classes/encoding.hpp"
#include "classes/protocol.hpp"
#include "classes/registry.hpp"
#include "classes/selector.hpp"

namespace miniobjc::runtime {
namespace {

using compiled::ClassDescription;
using compiled::entriesOf;

/// An odd C++ type name can defeat our parser. Such a method still runs; only a typed send or an
/// invocation cannot use it.
const Signature& signatureOf(const compiled::Method& method) {
    try {
        return internSignature(method.types);
    } catch (const Refusal&) {
        return internSignature("");
    }
}

void attachMethods(Class cls, const compiled::List<compiled::Method>* list, const char* category) {
    MethodList methods;
    for (const compiled::Method& method : entriesOf(list)) {
        methods.add(internSelector(method.name), method.imp, signatureOf(method), category);
    }
    methods.attachTo(cls);
}

void prependProperties(std::list<objc_property>& properties,
                       const compiled::List<compiled::Property>* list) {
    const auto older = properties.begin();
    for (const compiled::Property& property : entriesOf(list)) {
        properties.emplace(older, property.name, property.attributes);
    }
}

void prependProtocols(std::vector<Protocol*>& protocols, const compiled::ProtocolList* list) {
    std::ptrdiff_t position = 0;
    for (const compiled::Protocol* protocol : entriesOf(list)) {
        protocols.insert(protocols.begin() + position++, loadProtocol(*protocol));
    }
}

/// A layout has a byte for each run of words: the high four bits say how many to skip, and the low
/// four how many then hold objects.
void addOwnedWords(ClassData& data, const std::uint8_t* layout, std::size_t offset,
                   Ownership ownership) {
    for (; layout != nullptr && *layout != 0; ++layout) {
        offset += (*layout >> 4) * sizeof(id);
        for (int run = *layout & 0xf; run > 0; --run, offset += sizeof(id)) {
            data.ownedWords.push_back({offset, ownership});
        }
    }
}

Ownership ownershipAt(const ClassData& data, std::size_t offset, bool isArc) {
    for (const OwnedWord& word : data.ownedWords) {
        if (word.offset == offset) {
            return word.ownership;
        }
    }
    return isArc ? Ownership::Unretained : Ownership::Unknown;
}

/// The superclass may have grown since this class was compiled. Then all its ivars slide up, and
/// compiled code follows, because it reads each offset from a variable.
void layOutIvars(ClassData& data, const ClassDescription& description, bool isRoot) {
    std::size_t alignment = alignof(id);
    for (const compiled::Ivar& ivar : entriesOf(description.ivars)) {
        alignment = std::max(alignment, std::size_t{1} << ivar.log2Alignment);
    }
    const std::size_t inherited = isRoot ? 0 : data.instanceSize;
    const std::size_t slide = inherited > description.instanceStart
                                  ? roundUp(inherited - description.instanceStart, alignment)
                                  : 0;
    data.instanceSize = std::max(data.instanceSize, description.instanceSize + slide);
    data.instanceAlignment = std::max(data.instanceAlignment, alignment);

    const std::size_t firstWord = roundUp(description.instanceStart + slide, sizeof(id));
    addOwnedWords(data, data.strongLayout = description.strongLayout, firstWord, Ownership::Strong);
    addOwnedWords(data, data.weakLayout = description.weakLayout, firstWord, Ownership::Weak);

    for (const compiled::Ivar& ivar : entriesOf(description.ivars)) {
        if (slide != 0) {  // Otherwise the variable may be read-only.
            *ivar.offset += slide;
        }
        objc_ivar& added = data.ivars.emplace_back();
        added.name = ivar.name;
        added.type = ivar.type;
        added.offset = *ivar.offset;
        added.size = ivar.size;
        added.ownership =
            ownershipAt(data, added.offset, (description.flags & ClassDescription::Arc) != 0);
    }
}

}  // namespace

Protocol* loadProtocol(const compiled::Protocol& protocol) {
    protocol_t* known = findProtocol(protocol.name);
    // The runtime's own protocols, such as NSCopying, are bare names until a header describes them.
    if (known != nullptr && (!known->methods.empty() || !known->inherited.empty())) {
        return known;
    }
    protocol_t& loaded = known != nullptr ? *known : allocateProtocol(protocol.name);
    const auto addMethods = [&](const auto* list, bool isRequired, bool isInstanceMethod) {
        for (const compiled::Method& method : entriesOf(list)) {
            loaded.methods.push_back(
                {internSelector(method.name), &signatureOf(method), isRequired, isInstanceMethod});
        }
    };
    addMethods(protocol.instanceMethods, true, true);
    addMethods(protocol.classMethods, true, false);
    addMethods(protocol.optionalInstanceMethods, false, true);
    addMethods(protocol.optionalClassMethods, false, false);
    prependProperties(loaded.instanceProperties, protocol.instanceProperties);
    prependProperties(loaded.classProperties, protocol.classProperties);
    prependProtocols(loaded.inherited, protocol.inherited);
    if (known == nullptr) {
        registerProtocol(loaded);
    }
    return &loaded;
}

void loadClass(Class cls, Class superclass) {
    Class metaclass = cls->getIsa();
    const ClassDescription& description = descriptionOf(cls);
    const ClassDescription& metaDescription = descriptionOf(metaclass);
    linkClassPair(cls, metaclass, superclass, description.name);
    layOutIvars(*cls->data, description, superclass == Nil);
    if ((description.flags & ClassDescription::HasStructors) != 0) {
        cls->flags |= ClassFlag::HasCxxDtor;
        if ((description.flags & ClassDescription::OnlyDestructor) == 0) {
            cls->flags |= ClassFlag::HasCxxCtor;
            cls->data->cxxMembers = cls;
        }
    }
    registerClass(cls);
    attachCategory({"", cls, description.methods, metaDescription.methods, description.protocols,
                    description.properties, metaDescription.properties},
                   cls);
}

void attachCategory(const compiled::Category& category, Class cls) {
    Class metaclass = cls->metaclass();
    attachMethods(cls, category.instanceMethods, category.name);
    attachMethods(metaclass, category.classMethods, category.name);
    prependProperties(cls->data->properties, category.instanceProperties);
    prependProperties(metaclass->data->properties, category.classProperties);
    prependProtocols(cls->data->protocols, category.protocols);
    prependProtocols(metaclass->data->protocols, category.protocols);
}

}  // namespace miniobjc::runtime
