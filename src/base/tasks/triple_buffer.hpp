#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace fixstep::detail {

/// Passes whole values from one writer to one reader, neither of which ever waits. Each owns one of three buffers, and
/// trades it for the one in the middle.
template <class T>
class TripleBuffer {
 public:
  explicit TripleBuffer(const T& first) : buffers_{first, first, first} {}

  /// The buffer that the writer fills.
  T& back() { return buffers_[back_]; }
  /// Takes back the last value if the reader has not seen it. The writer may then use it until it publishes.
  T* recall() {
    const uint32_t middle = middle_.fetch_and(~fresh, std::memory_order_acq_rel);
    return (middle & fresh) != 0 ? &buffers_[middle & ~fresh] : nullptr;
  }
  void publish() { back_ = middle_.exchange(back_ | fresh, std::memory_order_acq_rel) & ~fresh; }

  /// The buffer that the reader reads.
  [[nodiscard]] const T& front() const { return buffers_[front_]; }
  /// Brings the newest value to the front, and says whether there was a new one.
  bool take() {
    uint32_t middle = middle_.load(std::memory_order_relaxed);
    while ((middle & fresh) != 0) {
      if (middle_.compare_exchange_weak(middle, front_, std::memory_order_acq_rel, std::memory_order_relaxed)) {
        front_ = middle & ~fresh;
        return true;
      }
    }
    return false;
  }

 private:
  static constexpr uint32_t fresh = 4;

  std::array<T, 3> buffers_;
  uint32_t back_ = 0;
  std::atomic<uint32_t> middle_{1};
  uint32_t front_ = 2;
};

}  // namespace fixstep::detail
