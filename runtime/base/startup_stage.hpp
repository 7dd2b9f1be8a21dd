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
    StartupTracing = 80,  // Late, so that a trace leaves out the runtime's own start-up.
    // miniobjc-clang. Its stages come after all of those, even where both are linked statically.
    StartupClangBegins = 85,
    StartupClangClasses = 86,
    StartupClangSubclasses = 87,
    StartupClangCategories = 88,
    StartupClangEnds = 89,
    StartupCompiledImage = 95,
};

}  // namespace miniobjc::runtime
