#include "calls/foreign_call.hpp"

#include <sys/mman.h>

#include <boost/container/small_vector.hpp>
#include <charconv>
#include <cstring>

#include "core/base/encoding.hpp"
#include "core/base/errors.hpp"
#include "core/messaging/lookup.hpp"

namespace miniobjc::runtime {
namespace {

/// libffi has no arrays, so each element of one costs a field.
constexpr std::size_t maxFields = 65536;

ffi_type* scalarType(char code) {
    switch (code) {
        case 'c':
            return &ffi_type_sint8;
        case 'B':
        case 'C':
            return &ffi_type_uint8;
        case 's':
            return &ffi_type_sint16;
        case 'S':
            return &ffi_type_uint16;
        case 'i':
        case 'l':
            return &ffi_type_sint32;
        case 'I':
        case 'L':
            return &ffi_type_uint32;
        case 'q':
            return &ffi_type_sint64;
        case 'Q':
            return &ffi_type_uint64;
        case 'f':
            return &ffi_type_float;
        case 'd':
            return &ffi_type_double;
        case 'D':
            return &ffi_type_longdouble;
        case '@':
        case '#':
        case ':':
        case '*':
        case '^':
            return &ffi_type_pointer;
        default:
            return nullptr;
    }
}

/// libffi keeps such a result in a whole ffi_arg.
bool isNarrowInteger(const ffi_type& type) {
    return type.type >= FFI_TYPE_UINT8 && type.type <= FFI_TYPE_SINT32;
}

/// A getter of a number or a pointer is the commonest call of all, and needs no libffi.
template <class Result>
bool tryCallGetter(const ffi_type& type, const ffi_cif& interface, IMP imp, id self, SEL selector,
                   void* result) {
    if (interface.rtype != &type) {
        return false;
    }
    const Result value = callImp<Result>(imp, self, selector);
    std::memcpy(result, static_cast<const void*>(&value), sizeof value);
    return true;
}

void receive(ffi_cif* interface, void* result, void** arguments, void* receiver) {
    const auto handler = static_cast<detail::PackedCallReceiver*>(receiver)->handler;
    if (isNarrowInteger(*interface->rtype)) {
        *static_cast<ffi_arg*>(result) = 0;
    }
    handler(*static_cast<id*>(arguments[0]), *static_cast<SEL*>(arguments[1]), result,
            arguments + 2);
}

}  // namespace

std::unique_ptr<ForeignCall> ForeignCall::describe(std::span<const ValueType> types) {
    auto call = std::make_unique<ForeignCall>();
    call->arguments_ = {&ffi_type_pointer, &ffi_type_pointer};
    for (const ValueType& type : types.subspan(1)) {
        ffi_type* described = call->typeFor(type.encoding());
        if (described == nullptr) {
            return nullptr;
        }
        call->arguments_.push_back(described);
    }
    ffi_type* result = types[0].code() == 'v' ? &ffi_type_void : call->typeFor(types[0].encoding());
    if (result == nullptr || ffi_prep_cif(&call->interface_, FFI_DEFAULT_ABI,
                                          static_cast<unsigned>(call->arguments_.size()), result,
                                          call->arguments_.data()) != FFI_OK) {
        return nullptr;
    }
    return call;
}

ffi_type* ForeignCall::typeFor(std::string_view encoding) {
    if (encoding.front() != '{') {
        return scalarType(encoding.front());
    }
    std::vector<ffi_type*>& fields = fieldLists_.emplace_back();
    for (const std::string_view field :
         aggregateFields(encoding).value_or(std::vector<std::string_view>())) {
        if (!addField(fields, field)) {
            return nullptr;
        }
    }
    if (fields.empty()) {
        return nullptr;
    }
    if (fields.size() == 1 && fields[0] == &ffi_type_longdouble) {
        return fields[0];  // Such a struct is returned as its field is, which libffi overlooks.
    }
    fields.push_back(nullptr);
    return &structs_.emplace_back(ffi_type{0, 0, FFI_TYPE_STRUCT, fields.data()});
}

bool ForeignCall::addField(std::vector<ffi_type*>& fields, std::string_view encoding) {
    encoding = withoutQualifiers(encoding);
    std::size_t count = 1;
    while (encoding.front() == '[') {
        std::size_t length = 0;
        const char* last = &encoding.back();
        encoding = withoutQualifiers({std::from_chars(&encoding[1], last, length).ptr, last});
        if (length == 0 || length > maxFields / count) {
            return false;
        }
        count *= length;
    }
    ffi_type* type = typeFor(encoding);
    fields.insert(fields.end(), count, type);
    return type != nullptr && fields.size() <= maxFields;
}

void ForeignCall::call(IMP imp, id self, SEL selector, void* result, void* const* arguments) {
    const auto gets = [&]<class Result>(const ffi_type& type, Result) {
        return tryCallGetter<Result>(type, interface_, imp, self, selector, result);
    };
    if (arguments_.size() == 2 &&
        (gets(ffi_type_pointer, id{}) || gets(ffi_type_sint32, std::int32_t{}) ||
         gets(ffi_type_sint64, std::int64_t{}) || gets(ffi_type_uint64, std::uint64_t{}) ||
         gets(ffi_type_double, 0.0))) {
        return;
    }
    boost::container::small_vector<void*, 12> all{static_cast<void*>(&self),
                                                  static_cast<void*>(&selector)};
    for (std::size_t index = 2; index < arguments_.size(); ++index) {
        all.push_back(arguments[index - 2]);
    }
    if (isNarrowInteger(*interface_.rtype)) {
        ffi_arg wide = 0;
        ffi_call(&interface_, reinterpret_cast<void (*)()>(imp), &wide, all.data());
        std::memcpy(result, &wide, interface_.rtype->size);
    } else {
        ffi_call(&interface_, reinterpret_cast<void (*)()>(imp), result, all.data());
    }
}

// ffi_closure_alloc may hand out a page that is writable and executable at once, so the closure
// gets a page of ours.
IMP ForeignCall::makeImp(detail::PackedCallReceiver& receiver) {
    void* page = mmap(nullptr, sizeof(ffi_closure), PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED ||
        ffi_prep_closure_loc(static_cast<ffi_closure*>(page), &interface_, receive, &receiver,
                             page) != FFI_OK ||
        mprotect(page, sizeof(ffi_closure), PROT_READ | PROT_EXEC) != 0) {
        fatal("cannot make an executable page for a libffi closure");
    }
    return reinterpret_cast<IMP>(page);
}

}  // namespace miniobjc::runtime
