#pragma once

#include <CoreFoundation/CFBase.h>
#include <Foundation/Foundation.h>

/// Seconds on a clock that never goes back.
CF_EXPORT CFTimeInterval CACurrentMediaTime(void);
