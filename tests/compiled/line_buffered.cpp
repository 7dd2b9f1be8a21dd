// Linked into each test program, to keep its stdout and stderr in order. stdbuf would do the same,
// but cannot reach a program that runs under an emulator.
#include <cstdio>

#include "core/startup.hpp"

// Before any +load.
extern "C" [[gnu::constructor(miniobjc::runtime::ImageStarts - 1)]] void bufferByLine() {
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
}
