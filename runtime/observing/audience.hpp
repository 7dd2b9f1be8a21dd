// Who is to hear of a change to one key of one object. It is a copy, so that a change can go
// through it unlocked while observers come and go, and the next change can use it again if none
// has.
#pragma once

#include <boost/container/small_vector.hpp>

#include "observing/registration.hpp"

namespace miniobjc::runtime {

/// A registration that a change concerns.
struct Watcher {
    RegistrationRef registration;
    Role role;
    bool isOnRoot;  // The object that changes is the one that the registration was made on.
};

struct Audience {
    /// Until a watch comes or goes, or the object dies. It may turn false sooner.
    bool isCurrent() const noexcept { return *latestVersion == version; }

    boost::container::small_vector<Watcher, 1> watchers;  // Oldest first, and each once.
    bool hasLinks = false;
    const std::atomic<std::uint64_t>* latestVersion = nullptr;
    std::uint64_t version = 0;
};

}  // namespace miniobjc::runtime
