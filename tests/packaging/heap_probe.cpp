// A third plugin for the editor, through which a test asks AddressSanitizer how big the heap is.
#include <dlfcn.h>

#include "../../docs/examples/editor/shape.hpp"

using namespace miniobjc;

struct HeapProbe : Shape {};

void miniobjc_moduleDidLoad() {
    defineClass<HeapProbe, Shape>("HeapProbe")
        .method(Selector<std::size_t()>("bytesInUse"), [](HeapProbe&) {
            // g++ has the function, but not its header.
            void* function = dlsym(RTLD_DEFAULT, "__sanitizer_get_current_allocated_bytes");
            return reinterpret_cast<std::size_t (*)()>(function)();
        });
}
