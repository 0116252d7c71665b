#include <gtest/gtest.h>

#include "properties/hunt.hpp"
#include "properties/twins.hpp"

namespace fixstep::test {
namespace {

class BackwardTasks final : public TaskSystem {
 public:
  [[nodiscard]] uint32_t concurrency() const override { return 5; }
  void run(uint32_t count, Task task, void* context) override {
    ++runs;
    while (count-- > 0) task(context, count);
  }
  int runs = 0;
};

TEST(RandomWorlds, ThreadsChangeNoBit) {
  BackwardTasks backward;
  hunt(1, {.bodies = 4200, .ticks = 3}, alike_despite([&](const Script& /*script*/, World& twin) {
         twin.tick() % 2 == 0 ? twin.set_task_system(&backward) : twin.set_threads(3);
       }));
  EXPECT_GT(backward.runs, 0) << "the worlds were too small to be split";
}

}  // namespace
}  // namespace fixstep::test
