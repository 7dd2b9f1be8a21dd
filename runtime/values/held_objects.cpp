#include "values/held_objects.hpp"

#include "core/base/hash_map.hpp"
#include "core/base/lock.hpp"

namespace miniobjc::runtime {
namespace {

Guarded<HashMap<Class, ListReferences>>& holders() {
    static auto& table = *new Guarded<HashMap<Class, ListReferences>>;
    return table;
}

}  // namespace

void declareHeldObjects(Class cls, ListReferences list) {
    (*holders().lock())[cls] = list;
}

ListReferences heldObjectsOf(Class cls) noexcept {
    const auto table = holders().lock();
    const ListReferences* list = table->find(cls);
    return list != nullptr ? *list : nullptr;
}

}  // namespace miniobjc::runtime
