// An older name for these two.
#pragma once

#include <objc/message.h>
#include <objc/runtime.h>
