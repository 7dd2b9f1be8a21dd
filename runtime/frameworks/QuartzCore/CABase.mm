#import <QuartzCore/CABase.h>

#include "frameworks/CoreFoundation/run_loop.hpp"

CFTimeInterval CACurrentMediaTime() {
    return miniobjc::frameworks::uptime();
}
