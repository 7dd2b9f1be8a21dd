// What nearly every file of the frameworks reads. Each still includes what it needs.
#import <Foundation/Foundation.h>
#import <objc/runtime.h>

#include <algorithm>
#include <atomic>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include <miniobjc/objc_bridge.hpp>
#include <miniobjc/scopes.hpp>
#include <miniobjc/values.hpp>
