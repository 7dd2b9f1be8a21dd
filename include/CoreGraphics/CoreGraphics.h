// Points, sizes, rectangles and a name for colours. Nothing is drawn.
#pragma once

#include <Foundation/NSGeometry.h>

typedef struct CGColor* CGColorRef;
