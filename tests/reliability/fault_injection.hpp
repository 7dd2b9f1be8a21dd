// Runs a scenario once for each place where it could go wrong, and makes it go wrong there.
//
// Each run is a forked child. So all of them start from the same state, and take the paths that
// only a first use takes; and a run that aborts or deadlocks is a finding like any other.
#pragma once

#include <functional>
#include <string_view>

namespace test {

/// Stands in a user's code, and throws when its turn comes.
void userCode();

/// Ends the run as a failure, unless `isKept`.
void expect(bool isKept, const char* promise);

/// The step of a scenario that faults are injected into. If a fault stops `operation`, then
/// `isUntouched` must hold, and a second try must succeed.
void attempt(const std::function<void()>& operation, const std::function<bool()>& isUntouched);

/// For an operation that goes on despite a fault, or cannot be tried twice. Returns whether it
/// ended without an exception.
bool attemptOnce(const std::function<void()>& operation);

/// Fails each allocation of the scenario's attempt in turn; then each along with all that follow
/// it; then each call of userCode. No run may keep more memory than one without a fault. A run may
/// abort only if it prints `fatalLine`, and then some run must.
void survivesEveryFault(const std::function<void()>& scenario, std::string_view fatalLine = {});

}  // namespace test
