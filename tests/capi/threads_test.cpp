#include <atomic>
#include <thread>

#include "capi/caller.hpp"

namespace caller {
namespace {

TEST(CThreads, EachHasItsOwnLastError) {
  EXPECT_EQ(fxs_world_step(0), FXS_STALE_HANDLE);
  std::thread([] {
    EXPECT_STREQ(fxs_last_error(), "");
    EXPECT_EQ(fxs_checkpoint_create(nullptr), FXS_NULL_POINTER);
  }).join();
  EXPECT_STREQ(fxs_last_error(), "world: is the null handle");
}

TEST(CThreads, CallsOnOneWorldTakeTurns) {
  const OwnedWorld shared;
  const OwnedWorld alone;
  for (const fxs_world world : {shared.handle, alone.handle}) flick(world, add(world, body_at({})), vec(1, 2));
  const auto play = [&] {
    for (int i = 0; i < 100; ++i) {
      Owned recorder;
      EXPECT_OK(fxs_record_to_memory(shared, nullptr, &recorder.handle));
      step(shared);
      hash_of(shared);
    }
  };
  std::thread other{play};
  play();
  other.join();
  step(alone, 200);
  EXPECT_EQ(hash_of(shared), hash_of(alone));
}

TEST(CThreads, AWorldMayBeDestroyedWhileItSteps) {
  const OwnedWorld world;
  flick(world, add(world, body_at({})), vec(1, 0));
  std::atomic<bool> started = false;
  std::thread stepper{[&] {
    while (fxs_world_step(world) == FXS_OK) started = true;
    EXPECT_THAT(fxs_last_error(), ::testing::HasSubstr("was destroyed"));
    started = true;
  }};
  while (!started) std::this_thread::yield();
  EXPECT_OK(fxs_destroy(world));
  stepper.join();
}

}  // namespace
}  // namespace caller
