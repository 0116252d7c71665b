#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "fixstep/tasks.hpp"

namespace fixstep::detail {

/// A fork-join pool for tasks of a few microseconds. Task i is queued for thread i modulo the thread count, so that its
/// data stays in one cache from run to run. Any idle thread may steal it, so no run waits for a thread to wake.
class ThreadPool final : public TaskSystem {
 public:
  /// `threads` counts the thread that calls `run`, which works too. Zero is taken as one.
  explicit ThreadPool(uint32_t threads);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool() override;

  [[nodiscard]] uint32_t concurrency() const override { return static_cast<uint32_t>(queues_.size()); }

  /// If tasks throw, the rest still run and the exception of the lowest index is rethrown.
  /// A call made while another is under way, as from inside a task, runs on its own thread alone.
  void run(uint32_t count, Task task, void* context) override;

 private:
  /// One thread's tasks in a run. The plain fields change only while `unfinished` is zero, and are read only by a
  /// thread that holds a claim, so a late thread can never mix two runs.
  struct alignas(128) Queue {
    std::atomic<uint32_t> unclaimed{0};
    std::atomic<uint32_t> unfinished{0};
    std::atomic<bool> asleep{false};
    uint32_t size = 0;
    Task task = nullptr;
    void* context = nullptr;
    std::mutex mutex;
    std::condition_variable woken;
  };

  /// The exception of the lowest task that threw.
  struct Failure {
    std::exception_ptr error;
    uint32_t index = 0;
  };

  static void run_alone(uint32_t count, Task task, void* context);
  static void wake(Queue& queue);
  void distribute(uint32_t count, Task task, void* context);
  void drain(uint32_t queue_index);
  void drain_all_from(uint32_t queue_index);
  void keep_failure(uint32_t index);
  void serve(uint32_t queue_index);
  bool await_work(Queue& queue);

  std::vector<Queue> queues_;
  std::vector<std::thread> workers_;
  uint32_t pauses_before_yield_;
  std::atomic<bool> stopping_{false};
  alignas(128) std::atomic<bool> running_{false};
  std::mutex failure_mutex_;
  Failure failure_;
};

}  // namespace fixstep::detail
