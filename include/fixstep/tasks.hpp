#pragma once

#include <cstdint>

namespace fixstep {

/// Where a world runs its parallel work. Implement it to use the host's own job system.
class TaskSystem {
 public:
  using Task = void (*)(void* context, uint32_t index);

  virtual ~TaskSystem() = default;

  /// How many tasks can run at once.
  [[nodiscard]] virtual uint32_t concurrency() const = 0;

  /// Calls `task(context, i)` once for each i below `count`, in any order and on any thread, and returns when all have.
  /// Tasks never wait for each other.
  virtual void run(uint32_t count, Task task, void* context) = 0;
};

}  // namespace fixstep
