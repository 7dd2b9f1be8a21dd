// NSValue: a box for a value that is not an object.
#pragma once

#include "classes/builtin_class.hpp"

MINIOBJC_DECLARE_BUILTIN_CLASS(NSValue);
