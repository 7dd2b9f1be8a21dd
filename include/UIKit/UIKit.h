// A UIKit with no screen: enough to start an application, show its controllers and tap them, with
// Apple's ownership. A property that only says how something looks keeps its value and does no
// more. Link miniobjc-uikit.
#pragma once

#include <CoreGraphics/CoreGraphics.h>
#include <Foundation/Foundation.h>
#include <QuartzCore/QuartzCore.h>

#ifdef __OBJC__
#include <UIKit/UIApplication.h>
#include <UIKit/UITableView.h>
#include <UIKit/UIWidgets.h>
#endif
