// Objective-C's square brackets, for tests of the value classes.
#pragma once

#include <Foundation/NSRange.h>
#include <objc/message.h>
#include <objc/objc-internal.h>
#include <objc/runtime.h>
#include <miniobjc/miniobjc.hpp>

#include "support/catch.hpp"
#include "support/checks.hpp"

namespace test {

/// A typed send, so that each use also checks the method's encoding.
template <class Result = miniobjc::Ref<miniobjc::Object>, class Target, class... Arguments>
Result message(const Target& target, std::string_view name, Arguments... arguments) {
    return miniobjc::send(miniobjc::toId(target), miniobjc::Selector<Result(Arguments...)>(name),
                          arguments...);
}

inline std::string joined(const miniobjc::Ref<miniobjc::Object>& array) {
    return message<miniobjc::String>(array, "componentsJoinedByString:", miniobjc::String(" "))
        .str();
}

inline bool isTagged(const miniobjc::Ref<miniobjc::Object>& object) {
    return _objc_isTaggedPointer(object.get());
}

}  // namespace test
