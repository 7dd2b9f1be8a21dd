// Key-value coding for collections, which answer for their contents, and for NSNull.
#pragma once

namespace miniobjc::runtime {

void addCodingToCollections();

}  // namespace miniobjc::runtime
