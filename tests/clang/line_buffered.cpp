// Linked into each test program, to keep its stdout and stderr in order. stdbuf would do the same,
// but cannot reach a program that runs under an emulator.
#include <cstdio>

#include "base/startup_stage.hpp"

// Before any +load.
extern "C" [[gnu::constructor(miniobjc::runtime::StartupCompiledImage - 1)]] void bufferByLine() {
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
}
