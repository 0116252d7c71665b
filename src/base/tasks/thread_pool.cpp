#include "base/tasks/thread_pool.hpp"

#include <algorithm>
#include <utility>

#ifdef _MSC_VER
#include <intrin.h>
#endif

namespace fixstep::detail {
namespace {

// A worker stays awake across the serial stages of a tick (some hundred microseconds), but not from tick to tick.
constexpr uint32_t pauses_with_own_core = 1024;
constexpr uint32_t pauses_with_shared_core = 16;
constexpr uint32_t yields_before_sleep = 512;

void pause_processor() {
#if defined(_MSC_VER) && (defined(_M_X64) || defined(_M_IX86))
  _mm_pause();
#elif defined(_MSC_VER)
  __yield();
#elif defined(__x86_64__) || defined(__i386__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("yield");
#endif
}

/// Waits a moment: on the core at first, then by offering the core to a thread that may need it.
void back_off(uint64_t attempt, uint32_t pauses) {
  if (attempt < pauses) {
    pause_processor();
  } else {
    std::this_thread::yield();
  }
}

}  // namespace

ThreadPool::ThreadPool(uint32_t threads)
    : lanes_(std::max(threads, 1U)),
      pauses_before_yield_(threads <= std::thread::hardware_concurrency() ? pauses_with_own_core
                                                                          : pauses_with_shared_core) {
  workers_.reserve(lanes_.size() - 1);
  for (uint32_t lane = 1; lane < lanes_.size(); ++lane) {
    try {
      workers_.emplace_back([this, lane] { serve(lane); });
    } catch (const std::exception&) {
      break;  // The platform has no more threads to give. The others take the lanes that are left without one.
    }
  }
}

ThreadPool::~ThreadPool() {
  stopping_.store(true);
  for (Lane& lane : lanes_) wake(lane);
  for (std::thread& worker : workers_) worker.join();
}

void ThreadPool::run(uint32_t count, Task task, void* context) {
  if (count <= 1 || workers_.empty() || running_.exchange(true, std::memory_order_acquire)) {
    run_alone(count, task, context);
    return;
  }
  deal(count, task, context);
  drain_all_from(0);
  for (const Lane& lane : lanes_) {
    for (uint64_t attempt = 0; lane.unfinished.load(std::memory_order_acquire) != 0; ++attempt) {
      back_off(attempt, pauses_before_yield_);
    }
  }
  const std::exception_ptr error = std::exchange(failure_.error, nullptr);
  running_.store(false, std::memory_order_release);
  if (error) std::rethrow_exception(error);
}

void ThreadPool::run_alone(uint32_t count, Task task, void* context) {
  std::exception_ptr error;
  for (uint32_t index = 0; index < count; ++index) {
    try {
      task(context, index);
    } catch (...) {
      if (!error) error = std::current_exception();
    }
  }
  if (error) std::rethrow_exception(error);
}

void ThreadPool::deal(uint32_t count, Task task, void* context) {
  const uint32_t threads = concurrency();
  // The caller's own lane comes last, so the workers start sooner.
  for (uint32_t index = std::min(count, threads); index-- > 0;) {
    Lane& lane = lanes_[index];
    const uint32_t size = (count - index - 1) / threads + 1;
    lane.size = size;
    lane.task = task;
    lane.context = context;
    lane.unfinished.store(size, std::memory_order_relaxed);
    lane.unclaimed.store(size, std::memory_order_release);
    // A worker that falls asleep just now misses this run, which is harmless, and is woken by the next.
    if (lane.asleep.load(std::memory_order_relaxed)) wake(lane);
  }
}

void ThreadPool::wake(Lane& lane) {
  {
    const std::lock_guard lock(lane.mutex);
    lane.asleep.store(false, std::memory_order_relaxed);
  }
  lane.woken.notify_one();
}

void ThreadPool::drain(uint32_t lane_index) {
  Lane& lane = lanes_[lane_index];
  uint32_t left = lane.unclaimed.load(std::memory_order_relaxed);
  while (left != 0) {
    if (!lane.unclaimed.compare_exchange_weak(left, left - 1, std::memory_order_acquire, std::memory_order_relaxed)) {
      continue;
    }
    const uint32_t index = lane_index + (lane.size - left) * concurrency();
    try {
      lane.task(lane.context, index);
    } catch (...) {
      keep_failure(index);
    }
    lane.unfinished.fetch_sub(1, std::memory_order_release);
    --left;
  }
}

void ThreadPool::drain_all_from(uint32_t lane_index) {
  for (uint32_t index = lane_index; index < concurrency(); ++index) drain(index);
  for (uint32_t index = 0; index < lane_index; ++index) drain(index);
}

void ThreadPool::keep_failure(uint32_t index) {
  const std::lock_guard lock(failure_mutex_);
  if (!failure_.error || index < failure_.index) failure_ = {std::current_exception(), index};
}

void ThreadPool::serve(uint32_t lane_index) {
  while (await_work(lanes_[lane_index])) drain_all_from(lane_index);
}

bool ThreadPool::await_work(Lane& lane) {
  for (uint32_t attempt = 0; attempt < pauses_before_yield_ + yields_before_sleep; ++attempt) {
    if (lane.unclaimed.load(std::memory_order_relaxed) != 0) return true;
    if (stopping_.load(std::memory_order_relaxed)) return false;
    back_off(attempt, pauses_before_yield_);
  }
  std::unique_lock lock(lane.mutex);
  lane.asleep.store(true, std::memory_order_relaxed);
  lane.woken.wait(lock, [&] { return !lane.asleep.load(std::memory_order_relaxed) || stopping_.load(); });
  return !stopping_.load();
}

}  // namespace fixstep::detail
