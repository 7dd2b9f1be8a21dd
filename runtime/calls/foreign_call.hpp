// The libffi half of MethodShape: calls whose types are known only by their encodings.
#pragma once

#include <ffi.h>

#include <deque>

#include "calls/method_shape.hpp"

namespace miniobjc::runtime {

class ForeignCall {
public:
    /// `types` is the result, then the arguments. Null if libffi cannot describe one of them.
    static std::unique_ptr<ForeignCall> describe(std::span<const ValueType> types);

    void call(IMP imp, id self, SEL selector, void* result, void* const* arguments);
    /// It is never freed, and `receiver` must not be.
    IMP makeImp(detail::PackedCallReceiver& receiver);

private:
    ffi_type* typeFor(std::string_view encoding);
    bool addField(std::vector<ffi_type*>& fields, std::string_view encoding);

    ffi_cif interface_{};
    std::vector<ffi_type*> arguments_;
    std::deque<ffi_type> structs_;
    std::deque<std::vector<ffi_type*>> fieldLists_;
};

}  // namespace miniobjc::runtime
