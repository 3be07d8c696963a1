#include "platform/team.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <stdexcept>
#include <thread>
#include <vector>

namespace weft::test {
namespace {

using platform::help_team;
using platform::run_on_team;

void start_thread(int member) { std::thread(help_team, member).detach(); }

TEST(Team, GivesEachMemberItsNumberAndWaitsForAll) {
  constexpr int count = 3;
  for (int round = 0; round < 20; ++round) {
    std::atomic<int> arrived = 0;
    std::array<int, count> calls{};
    const auto work = [&](int member) {
      for (++arrived; arrived < count;) std::this_thread::yield();
      // Long enough for the caller to stop spinning.
      if (member == round) std::this_thread::sleep_for(std::chrono::milliseconds(2));
      ++calls.at(member);
    };
    ASSERT_TRUE(run_on_team(count, work, start_thread));
    EXPECT_EQ(calls, (std::array{1, 1, 1}));
  }
}

TEST(Team, DoesNotWaitForAHelperToCome) {
  static std::vector<int> summoned;
  summoned.clear();
  // No other test has so many members, so the last is absent.
  const int last = static_cast<int>(std::thread::hardware_concurrency()) + 3;
  std::atomic<int> calls = 0;
  const auto work = [&](int member) { calls += member == 0 || member == last ? 1 : 0; };
  const auto note = [](int member) { summoned.push_back(member); };
  for (int round = 0; round < 2; ++round) ASSERT_TRUE(run_on_team(last + 1, work, note));
  EXPECT_EQ(std::ranges::count(summoned, last), 1);
  // One that comes late finds nothing to do, and leaves.
  for (const int member : summoned) help_team(member);
  EXPECT_EQ(calls, 2);
}

TEST(Team, PassesOnAHelpersErrorAndRefusesNestedWork) {
  std::atomic<bool> came = false;
  const auto work = [&](int member) {
    EXPECT_FALSE(run_on_team(2, [](int) { FAIL(); }, start_thread));
    if (member == 1 && !came.exchange(true)) throw std::runtime_error("from a helper");
    while (!came) std::this_thread::yield();
  };
  EXPECT_THROW((void)run_on_team(2, work, start_thread), std::runtime_error);
  EXPECT_TRUE(run_on_team(2, [](int) {}, start_thread));
}

}  // namespace
}  // namespace weft::test
