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

/// Spins for the first attempts, and then yields to other threads.
void back_off(uint64_t attempt, uint32_t pauses) {
  if (attempt < pauses) {
    pause_processor();
  } else {
    std::this_thread::yield();
  }
}

}  // namespace

ThreadPool::ThreadPool(uint32_t threads)
    : queues_(std::max(threads, 1U)),
      pauses_before_yield_(threads <= std::thread::hardware_concurrency() ? pauses_with_own_core
                                                                          : pauses_with_shared_core) {
  workers_.reserve(queues_.size() - 1);
  for (uint32_t queue = 1; queue < queues_.size(); ++queue) {
    try {
      workers_.emplace_back([this, queue] { serve(queue); });
    } catch (const std::exception&) {
      break;  // The platform has no more threads to give. The others steal from the queues that have none.
    }
  }
}

ThreadPool::~ThreadPool() {
  stopping_.store(true);
  for (Queue& queue : queues_) wake(queue);
  for (std::thread& worker : workers_) worker.join();
}

void ThreadPool::run(uint32_t count, Task task, void* context) {
  if (count <= 1 || workers_.empty() || running_.exchange(true, std::memory_order_acquire)) {
    run_alone(count, task, context);
    return;
  }
  distribute(count, task, context);
  drain_all_from(0);
  for (const Queue& queue : queues_) {
    for (uint64_t attempt = 0; queue.unfinished.load(std::memory_order_acquire) != 0; ++attempt) {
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

void ThreadPool::distribute(uint32_t count, Task task, void* context) {
  const uint32_t threads = concurrency();
  // The caller's own queue comes last, so the workers start sooner.
  for (uint32_t index = std::min(count, threads); index-- > 0;) {
    Queue& queue = queues_[index];
    const uint32_t size = (count - index - 1) / threads + 1;
    queue.size = size;
    queue.task = task;
    queue.context = context;
    queue.unfinished.store(size, std::memory_order_relaxed);
    queue.unclaimed.store(size, std::memory_order_release);
    // A worker that falls asleep just now misses this run, which is harmless, and is woken by the next.
    if (queue.asleep.load(std::memory_order_relaxed)) wake(queue);
  }
}

void ThreadPool::wake(Queue& queue) {
  {
    const std::lock_guard lock(queue.mutex);
    queue.asleep.store(false, std::memory_order_relaxed);
  }
  queue.woken.notify_one();
}

void ThreadPool::drain(uint32_t queue_index) {
  Queue& queue = queues_[queue_index];
  uint32_t left = queue.unclaimed.load(std::memory_order_relaxed);
  while (left != 0) {
    if (!queue.unclaimed.compare_exchange_weak(left, left - 1, std::memory_order_acquire, std::memory_order_relaxed)) {
      continue;
    }
    const uint32_t index = queue_index + (queue.size - left) * concurrency();
    try {
      queue.task(queue.context, index);
    } catch (...) {
      keep_failure(index);
    }
    queue.unfinished.fetch_sub(1, std::memory_order_release);
    --left;
  }
}

void ThreadPool::drain_all_from(uint32_t queue_index) {
  for (uint32_t index = queue_index; index < concurrency(); ++index) drain(index);
  for (uint32_t index = 0; index < queue_index; ++index) drain(index);
}

void ThreadPool::keep_failure(uint32_t index) {
  const std::lock_guard lock(failure_mutex_);
  if (!failure_.error || index < failure_.index) failure_ = {std::current_exception(), index};
}

void ThreadPool::serve(uint32_t queue_index) {
  while (await_work(queues_[queue_index])) drain_all_from(queue_index);
}

bool ThreadPool::await_work(Queue& queue) {
  for (uint32_t attempt = 0; attempt < pauses_before_yield_ + yields_before_sleep; ++attempt) {
    if (queue.unclaimed.load(std::memory_order_relaxed) != 0) return true;
    if (stopping_.load(std::memory_order_relaxed)) return false;
    back_off(attempt, pauses_before_yield_);
  }
  std::unique_lock lock(queue.mutex);
  queue.asleep.store(true, std::memory_order_relaxed);
  queue.woken.wait(lock, [&] { return !queue.asleep.load(std::memory_order_relaxed) || stopping_.load(); });
  return !stopping_.load();
}

}  // namespace fixstep::detail
