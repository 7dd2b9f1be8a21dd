// The typed C++ API, all of it: the core, with values, calls by name, observing and modules.
// There is no `#pragma once`, which draws a warning if this is the header to be precompiled.

#include <miniobjc/boxing.hpp>
#include <miniobjc/collections.hpp>
#include <miniobjc/core.hpp>
#include <miniobjc/invocation.hpp>
#include <miniobjc/key_value.hpp>
#include <miniobjc/module.hpp>
#include <miniobjc/observe.hpp>
#include <miniobjc/values.hpp>
