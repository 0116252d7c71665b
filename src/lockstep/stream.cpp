#include "lockstep/stream.hpp"

#include <algorithm>

namespace fixstep::detail::lockstep {
namespace {

constexpr milliseconds shortest_gap{4};
constexpr milliseconds repeat_gap{25};
constexpr milliseconds heartbeat_gap{100};
/// Only this many of the newest items are kept for repeating, so a peer that never acknowledges cannot use up memory.
constexpr uint64_t most_repeated = 64;

}  // namespace

void Outbox::acknowledge(uint64_t tick) {
  for (; first_ < std::min(tick, unsent_); ++first_) items_.pop_front();
}

std::vector<Outbox::Sending> Outbox::take_due(nanoseconds elapsed) {
  quiet_ += elapsed;
  const bool news = hurried_ || unsent_ < end();
  if (quiet_ < (hurried_ ? milliseconds{} : news ? shortest_gap : items_.empty() ? heartbeat_gap : repeat_gap))
    return {};
  quiet_ = {};
  hurried_ = false;

  std::vector<Sending> due;
  while (unsent_ < end()) due.push_back({take_unsent(), true});
  if (items_.size() > most_repeated) acknowledge(end() - most_repeated);
  due.push_back({newest(), false});
  return due;
}

Batch Outbox::take_unsent() {
  Batch batch{.first = unsent_};
  size_t size = 0;
  for (; unsent_ < end(); ++unsent_) {
    size += item(unsent_).size() + 2;
    if (size > batch_bytes && !batch.items.empty()) break;
    batch.items.push_back(item(unsent_));
  }
  return batch;
}

Batch Outbox::newest() const {
  Batch batch{.first = end()};
  for (size_t size = 0; batch.first > first_; --batch.first) {
    size += item(batch.first - 1).size() + 2;
    if (size > batch_bytes) break;
  }
  for (uint64_t tick = batch.first; tick < end(); ++tick) batch.items.push_back(item(tick));
  return batch;
}

}  // namespace fixstep::detail::lockstep
