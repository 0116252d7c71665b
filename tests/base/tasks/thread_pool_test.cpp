#include "base/tasks/thread_pool.hpp"

#include <gtest/gtest.h>

#include <chrono>
#include <stdexcept>
#include <string>

namespace fixstep::detail {
namespace {

template <class Body>
void run(ThreadPool& pool, uint32_t count, Body body) {
  pool.run(
      count, [](void* context, uint32_t index) { (*static_cast<Body*>(context))(index); }, &body);
}

class ThreadPoolTest : public testing::TestWithParam<uint32_t> {};

TEST_P(ThreadPoolTest, RunsEachTaskOnceAndShowsItsWritesToTheCaller) {
  ThreadPool pool(GetParam());
  for (uint32_t round = 0; round < 2000; ++round) {
    const uint32_t count = round % 23;
    std::vector<int> calls(count);
    run(pool, count, [&](uint32_t index) { ++calls.at(index); });
    ASSERT_EQ(calls, std::vector<int>(count, 1));
  }
}

TEST_P(ThreadPoolTest, RethrowsTheLowestFailureAfterAllTasksRan) {
  ThreadPool pool(GetParam());
  std::atomic<int> calls{0};
  try {
    run(pool, 20, [&](uint32_t index) {
      ++calls;
      if (index % 6 == 5) throw std::runtime_error(std::to_string(index));
    });
    FAIL() << "the exception was lost";
  } catch (const std::runtime_error& error) {
    EXPECT_STREQ(error.what(), "5");
  }
  EXPECT_EQ(calls, 20);
  run(pool, 20, [&](uint32_t) { ++calls; });
  EXPECT_EQ(calls, 40);
}

TEST_P(ThreadPoolTest, ATaskMayRunTasksOfItsOwn) {
  ThreadPool pool(GetParam());
  std::atomic<int> calls{0};
  run(pool, 5, [&](uint32_t) { run(pool, 4, [&](uint32_t) { ++calls; }); });
  EXPECT_EQ(calls, 20);
}

INSTANTIATE_TEST_SUITE_P(Threads, ThreadPoolTest, testing::Values(0U, 1U, 2U, 7U));

TEST(ThreadPool, AWorkerThatFellAsleepTakesPartAgain) {
  ThreadPool pool(2);
  std::this_thread::sleep_for(std::chrono::milliseconds(30));
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<bool> helped{false};
  for (int round = 0; round < 5000 && !helped; ++round) {
    run(pool, 2, [&](uint32_t) {
      if (std::this_thread::get_id() != caller) helped = true;
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    });
  }
  EXPECT_TRUE(helped);
}

}  // namespace
}  // namespace fixstep::detail
