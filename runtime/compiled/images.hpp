// Images: the executable and the shared objects of the process.
#pragma once

#include <vector>

#include <miniobjc/detail/visibility.hpp>

#include "compiled/metadata.hpp"

namespace miniobjc::runtime {

/// The runtime points into an image for its classes, methods and string literals, so as on a Mac,
/// dlclose never unmaps one that has Objective-C in it.
void keepImageLoaded(const void* address);

struct NamedImage {
    const compiled::Image* image;
    const char* name;
};

/// Those with Objective-C in them that have not been returned before, whether or not they have
/// started. They are in the order in which the dynamic loader looks for a symbol.
std::vector<NamedImage> findNewImages();

/// A library that has an NSDate of its own may have been bound to ours, which the dynamic loader
/// came to first. This points it at its own again.
void reclaimOwnClasses(const NamedImage& named);

/// For an image of ours. Its classes count as built in, are realized lazily, and yield their names.
MINIOBJC_EXPORT void loadFramework(const compiled::Image& image);

}  // namespace miniobjc::runtime
