// The lock behind @synchronized: recursive, and one for each object address.
#pragma once

#include <objc/objc.h>

enum { OBJC_SYNC_SUCCESS = 0, OBJC_SYNC_NOT_OWNING_THREAD_ERROR = -1 };

/// Neither retains nor changes `object`. With nil, nothing is locked.
OBJC_EXPORT int objc_sync_enter(id object);
OBJC_EXPORT int objc_sync_exit(id object);
