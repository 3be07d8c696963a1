#include "platform/team.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <exception>
#include <span>
#include <thread>

namespace weft::platform {
namespace {

using Clock = std::chrono::steady_clock;

/// How long a thread spins. It covers what an interpreter does between two launches.
constexpr std::chrono::microseconds moment{100};
constexpr int most_members = 1024;

/// A member who has been summoned is idle, though its thread may not have come yet.
enum class State : std::uint32_t {
  absent,
  idle,
  offered,
  working
};  // NOLINT(performance-enum-size): a futex.

/// Each has a cache line, which only its member and the caller touch.
struct alignas(64) Mailbox {
  std::atomic<State> state = State::absent;
  const TeamWork* work = nullptr;
};

constinit std::array<Mailbox, most_members> mailboxes;
constinit std::atomic<bool> busy = false;
constinit std::atomic<Clock::rep> last_short_work = 0;

/// Returns whether the condition came true within a moment.
template <class Condition>
bool spin_until(const Condition& holds) {
  if (holds()) return true;
  const Clock::time_point start = Clock::now();
  for (Clock::duration spent{}; spent < moment; spent = Clock::now() - start) {
    if (holds()) return true;
    // Another thread may need this core, such as one of BLAS's.
    if (spent > moment / 5) std::this_thread::yield();
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
  }
  return false;
}

bool change(Mailbox& box, State from, State to) { return box.state.compare_exchange_strong(from, to); }

void withdraw_or_wait(Mailbox& box) {
  if (change(box, State::offered, State::idle)) return;
  if (!spin_until([&] { return box.state != State::working; })) box.state.wait(State::working);
}

}  // namespace

bool run_on_team(int count, const TeamWork& work, void (*summon)(int member)) {
  if (busy.exchange(true)) return false;
  std::atomic<bool> failed = false;
  std::exception_ptr error;
  const auto guarded = [&](const auto& action) {
    try {
      action();
    } catch (...) {
      if (!failed.exchange(true)) error = std::current_exception();
    }
  };
  const TeamWork share = [&](int member) { guarded([&] { work(member); }); };
  const std::span members = std::span(mailboxes).first(std::min(count, most_members));
  for (int member = 1; member < std::ssize(members); ++member) {
    members[member].work = &share;
    if (members[member].state.exchange(State::offered) == State::absent) guarded([&] { summon(member); });
  }
  share(0);
  for (Mailbox& box : members.subspan(1)) withdraw_or_wait(box);
  busy.store(false, std::memory_order_release);
  if (error) std::rethrow_exception(error);
  return true;
}

void help_team(int member) {
  Mailbox& box = mailboxes.at(member);
  while (spin_until([&] { return box.state == State::offered; }) ||
         !change(box, State::idle, State::absent)) {
    if (!change(box, State::offered, State::working)) continue;
    (*box.work)(member);
    box.state = State::idle;
    box.state.notify_one();
  }
}

bool team_suits_short_work() {
  if (mailboxes[1].state.load(std::memory_order_relaxed) != State::absent) return true;
  const Clock::duration now = Clock::now().time_since_epoch();
  return now - Clock::duration(last_short_work.exchange(now.count(), std::memory_order_relaxed)) < moment;
}

}  // namespace weft::platform
