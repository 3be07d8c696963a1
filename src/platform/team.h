// Hands work to helper threads that are still awake from the last launch.
//
// Programs launch thousands of kernels that last microseconds, which is less than it takes to wake a thread
// or to go through a task scheduler. So a helper that has done its share lingers for a moment, and watches a
// mailbox of its own. The caller never waits for a helper to arrive: it starts on the work, and at the end
// withdraws the offers that nobody took. The team starts no threads, so that all plug-ins can share it.
#pragma once
#include <functional>

namespace weft::platform {

/// Work that gets the number of the member who runs it. The caller is member 0.
using TeamWork = std::function<void(int member)>;

/// Runs `work` on this thread, and on those of members 1 to `count` - 1 that come before it returns there.
/// `summon` must have a thread call `help_team` for an absent member, sooner or later. Rethrows what `work`
/// throws. Returns false, and does nothing, if the team is at work already.
[[nodiscard]] bool run_on_team(int count, const TeamWork& work, void (*summon)(int member));

/// Takes a member's offers, until none has come for a moment.
void help_team(int member);

/// Whether work that is too short to repay waking a helper should be shared all the same: one is awake, or
/// such work is coming so often that one would stay awake.
[[nodiscard]] bool team_suits_short_work();

}  // namespace weft::platform
