// What queues, sources, groups and semaphores have in common.
#pragma once

#include <atomic>

#include "gcd/task.hpp"
#include "values/value_class.hpp"

MINIOBJC_DECLARE_BUILTIN_CLASS(OS_dispatch_object);

namespace miniobjc::runtime {

class DispatchObject : public Object {
public:
    ~DispatchObject();

    std::atomic<void*> context{nullptr};
    OwnedTask finalizer;
};

/// The object behind an argument of the function `caller`. Refuses NULL.
template <class T>
T& objectArgument(const char* caller, const char* what, const void* handle) {
    if (handle == nullptr) [[unlikely]] {
        refuse(ErrorKind::InvalidArgument, "{}: the {} is NULL", caller, what);
    }
    return *static_cast<T*>(const_cast<void*>(handle));
}

void leaveGroup(Group& group);
void installSourceClass(objc_class& queueClass);

}  // namespace miniobjc::runtime
