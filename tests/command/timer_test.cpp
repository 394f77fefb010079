#include "benchmarks/timer.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <stdexcept>
#include <thread>

namespace serrate::detail::benchmarks {
namespace {

void nap() { std::this_thread::sleep_for(std::chrono::milliseconds(2)); }

TEST(Timer, RestoresBeforeEveryCall) {
  bool fresh = false;
  int calls = 0;
  const auto call = [&] {
    EXPECT_TRUE(fresh);
    fresh = false;
    ++calls;
    nap();
  };
  EXPECT_GE(median_seconds({call, [&] { fresh = true; }}, 3), 0.002);
  EXPECT_EQ(calls, 2 + 3);
}

TEST(Timer, TimesOneRepetitionOfASlowCallAfterOneWarmUp) {
  int calls = 0;
  const auto call = [&] {
    ++calls;
    nap();
  };
  EXPECT_GE(median_seconds({call}, 1), 0.002);
  EXPECT_EQ(calls, 2);
}

TEST(Timer, GivesNoTimeIfAnyCallFails) {
  int calls = 0;
  const auto call = [&] {
    if (++calls == 4) throw std::runtime_error("late failure");
  };
  EXPECT_THROW(median_seconds({call}, 3), std::runtime_error);
  EXPECT_GE(median_seconds({nap}, 1), 0.002);
}

TEST(Timer, TimesARivalInAChild) {
  const Rival rival = time_in_child("rival", {nap}, 2, 60);
  EXPECT_GE(rival.seconds, 0.002);
  EXPECT_FALSE(rival.capped);
  EXPECT_EQ(rival.error, "");
}

TEST(Timer, CapsAnEndlessRival) {
  const Rival rival = time_in_child("rival", {pause}, 2, 1);
  EXPECT_TRUE(rival.capped);
  EXPECT_EQ(rival.seconds, 1);
}

TEST(Timer, ReportsARivalThatFailsOrDies) {
  EXPECT_EQ(time_in_child("rival", {[] { throw std::runtime_error("no"); }}, 2, 60).error, "no");
  EXPECT_EQ(time_in_child("rival", {[] { std::raise(SIGKILL); }}, 2, 60).error, "died of signal 9");
}

}  // namespace
}  // namespace serrate::detail::benchmarks
