// Compiled without ARC, as the runtime's list of references holds uncounted pointers.
#include "frameworks/CoreFoundation/run_loop.hpp"
#include "values/held_objects.hpp"

void miniobjc::frameworks::declareTimersHeld(Class loopClass) {
    runtime::declareHeldObjects(loopClass, [](id loop, runtime::StrongReferences& found) {
        for (const void* timer : loopOf(static_cast<NSRunLoop*>(loop)).timersUnlocked()) {
            found.push_back({".(timer)", static_cast<id>(const_cast<void*>(timer))});
        }
    });
}
