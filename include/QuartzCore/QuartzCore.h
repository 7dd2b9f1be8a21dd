// Core Animation's clocks and layers. Nothing is drawn.
#pragma once

#include <QuartzCore/CABase.h>
#ifdef __OBJC__
#include <QuartzCore/CADisplayLink.h>
#include <QuartzCore/CALayer.h>
#endif
