#include "core/cxx/cxx_class.hpp"

#include "core/classes/selector.hpp"

namespace miniobjc::runtime {

NewMethods cxxMethodsOf(const detail::ClassInfo& info) {
    NewMethods methods(2);
    if (info.destroy != nullptr) {
        methods.add(".cxx_destruct"_sel, reinterpret_cast<IMP>(info.destroy),
                    internSignature("v16@0:8"));
    }
    if (info.construct != nullptr) {
        methods.add(".cxx_construct"_sel, reinterpret_cast<IMP>(info.construct),
                    internSignature("@16@0:8"));
    }
    return methods;
}

void bindCxxType(Class cls, CxxType& type, const detail::ClassInfo& info, NewMethods methods) {
    class_rw_t& data = *cls->data();
    data.cxxType = &type;
    data.cxxMembers = info.addsMembers ? &type : data.cxxMembers;
    growInstances(cls, info.size, info.alignment);
    cls->bits.set(ClassFlag::HasCxxCtor | (info.destroy != nullptr ? +ClassFlag::HasCxxDtor : 0));
    methods.attachTo(cls);
}

}  // namespace miniobjc::runtime
