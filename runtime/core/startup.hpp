// Each library starts in one function, before any static initialiser of the program. Its tables are
// never destroyed, so it is still there for the last exit handler.
#pragma once

namespace miniobjc::runtime {

/// Priorities for [[gnu::constructor]], which keep the order when libraries are linked statically.
/// Those up to 100 are set aside for language runtimes.
enum StartupOrder { CoreStarts = 50, MiniobjcStarts = 60, ClangStarts = 70, ImageStarts = 95 };

// The steps of the core's start-up, which startup.cpp takes in order.

void checkForSecondCopy();
void findOwnFile();
void holdLocksAcrossFork();
void forgetInitializeWaitersAtFork();
void forgetSyncOwnersAtFork();
void allowSoleWriters();
void measureVectorRegisters();
void chooseTagObfuscator();
void installRootClass();
void installProtocolClass();
void installAssociatedValue();
void installClassOwnership();

}  // namespace miniobjc::runtime
