// What `@import ObjectiveC;` brings.
#pragma once

#include <objc/NSObject.h>
#include <objc/message.h>
#include <objc/objc-exception.h>
#include <objc/objc-sync.h>
#include <objc/runtime.h>
