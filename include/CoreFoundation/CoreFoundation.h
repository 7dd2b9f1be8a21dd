// As much of Core Foundation as programs about the runtime need: counting, time and run loops.
#pragma once

#include <CoreFoundation/CFBase.h>
#include <CoreFoundation/CFRunLoop.h>
