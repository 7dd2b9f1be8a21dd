// What a method takes and returns, and whether a typed selector agrees with it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <objc/objc.h>

#include "core/cxx/cxx_type.hpp"

namespace miniobjc::runtime {

/// Interned, and never freed.
struct Signature {
    std::string encoding;
    const CxxType* cxxType = nullptr;  // The function type, if the signature came from C++.
    std::size_t shapes = 0;  // Tells it from a function of other types with the same names.
    const detail::SignatureInfo* cxxInfo = nullptr;           // Likewise.
    std::vector<const detail::SignatureInfo*> allInfos = {};  // One from each library that uses it.
    mutable const void* shape = nullptr;  // For invocations to fill in, through std::atomic_ref.
};

/// Lays the arguments out as clang does: "v20@0:8i16".
MINIOBJC_EXPORT std::string encodingOf(const detail::SignatureInfo& info);

/// Refuses a malformed string.
MINIOBJC_EXPORT const Signature& internSignature(std::string_view encoding);
const Signature& internSignature(const detail::SignatureInfo& info);

/// Returns the signatures whose `cxxInfo` was the module's. They now have another library's, or
/// none.
MINIOBJC_EXPORT std::vector<const Signature*> forgetSignatureInfos(AddressRange module);

/// Two libraries may each have a private type of one name. False if these two are seen to differ.
MINIOBJC_EXPORT bool haveSameShape(const detail::TypeInfo& one,
                                   const detail::TypeInfo& other) noexcept;

/// Two C++ signatures must be the same type. Any other method is judged by its encoding.
MINIOBJC_EXPORT bool isCallableAs(const Signature& method, const detail::SignatureInfo& caller);

/// Whether a value that `encoding` describes is, bit for bit, a `type`.
MINIOBJC_EXPORT bool isSameType(std::string_view encoding, const detail::TypeInfo& type);

/// For an error message: `void (int)`, or `"v@:i"` where only the encoding is known.
MINIOBJC_EXPORT std::string describe(const Signature& signature);

}  // namespace miniobjc::runtime
