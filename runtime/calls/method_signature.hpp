// NSMethodSignature, and how a caller that has no signature of its own finds out the callee's.
#pragma once

#include <string>
#include <vector>

#include <miniobjc/invocation.hpp>

#include "calls/method_shape.hpp"
#include "modules/module_use.hpp"

namespace miniobjc::runtime {

struct SignatureObject : foundation::NSMethodSignature {
    explicit SignatureObject(const Signature& signature);

    const MethodShape& shape;
    std::vector<std::string> types;  // The result, self, _cmd and the other arguments.
    ModuleUse use;
};

/// What `receiver` answers to methodSignatureForSelector:, or null.
const Signature* askForSignature(id receiver, SEL selector);

/// Where a message ends up, forwarding included. With no IMP, it acts as one to nil.
struct Callee {
    id receiver = nil;
    IMP imp = nullptr;
    const Signature* signature = nullptr;
};

/// If the caller has a signature and either side's is from C++, they must agree.
Callee findCallee(id receiver, SEL selector, const Signature* callers);

/// The signature under which the invocation step has just accepted this message.
const Signature* forwardedSignature(id receiver, SEL selector);

/// The invocation step of forwarding: makes an NSInvocation and sends forwardInvocation:.
void forwardAsInvocation(id self, SEL selector, void* result, void* const* arguments);

}  // namespace miniobjc::runtime
