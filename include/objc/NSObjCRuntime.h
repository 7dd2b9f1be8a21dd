// Where Apple has NSInteger and NSUInteger.
#pragma once

#include <Foundation/NSRange.h>
