// Images: the executable and the shared objects of the process.
#pragma once

namespace miniobjc::runtime {

/// The runtime points into an image for its classes, methods and string literals, so as on a Mac,
/// dlclose never unmaps one that has Objective-C in it.
void keepImageLoaded(const void* address);

}  // namespace miniobjc::runtime
