// Core Animation's clocks. Nothing is drawn.
#pragma once

#include <QuartzCore/CABase.h>
#ifdef __OBJC__
#include <QuartzCore/CADisplayLink.h>
#endif
