#pragma once

namespace miniobjc::runtime {

/// Priorities for [[gnu::constructor]]. Those up to 100 are set aside for language runtimes.
enum StartupStage {
    StartupCheckCopies = 40,
    StartupLocks = 45,
    StartupRootClass = 50,
    StartupBuiltinClasses = 60,
    StartupBuiltinSubclasses = 61,
    StartupBuiltinCategories = 70,
    StartupTracing = 90,  // Late, so that a trace leaves out the runtime's own start-up.
    StartupCompiledImage = 95,
};

}  // namespace miniobjc::runtime
