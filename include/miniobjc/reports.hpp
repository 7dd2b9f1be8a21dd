// Memory reports: what is alive, what keeps itself alive, and who uses an object after its death.
// Not part of <miniobjc/miniobjc.hpp>. They cost nothing until they are switched on, know only the
// objects made since, and cannot be switched off again.
//
// If the library was built with -Dinspect=false, each function here is an error that says so.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <miniobjc/detail/visibility.hpp>

namespace miniobjc {

/// MINIOBJC_LEAKS=YES does this at start-up, and prints memoryReport() at exit.
MINIOBJC_EXPORT void trackObjects();

/// Tracks objects, and keeps the memory of those that die. A message to one, or a retain or a
/// release, then says what it was and where it died: as a FreedObject error if there is an error
/// handler, and otherwise fatally. MINIOBJC_ZOMBIES=YES does this at start-up.
MINIOBJC_EXPORT void enableZombies();

// Each function below is an error unless objects are being tracked.

struct LiveObjects {
    std::string className;  ///< That which they were made as.
    std::size_t count = 0;
    bool operator==(const LiveObjects&) const = default;
};

/// The most numerous first. Threads: any.
MINIOBJC_EXPORT std::vector<LiveObjects> liveObjects();

/// A group of objects that all keep each other alive.
struct RetainCycle {
    /// The shortest way round from the oldest of them: "Parent#1.child -> Child#1.parent".
    std::string path;
    std::size_t objectCount = 0;  ///< In the whole group, which may have other ways round.
    bool operator==(const RetainCycle&) const = default;
};

/// The oldest first, whether or not the program can still reach them. It sends no message.
/// Threads: it reads every tracked object, so no other thread may be changing one.
MINIOBJC_EXPORT std::vector<RetainCycle> retainCycles();

/// Both lists, as text. Threads: as for retainCycles.
MINIOBJC_EXPORT std::string memoryReport();

}  // namespace miniobjc
