// Printing is no business of the runtime's, but a trace should say which line printed. So in a
// traced program, calls of puts and its relatives are led through functions of ours.
#pragma once

namespace miniobjc::runtime {

/// `didPrint` is called after each such call by a library that is loaded now.
void watchPrinting(void (*didPrint)() noexcept);

}  // namespace miniobjc::runtime
