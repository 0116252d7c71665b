#pragma once

#include <deque>
#include <map>

#include "io/binary/codec.hpp"
#include "lockstep/protocol.hpp"
#include "lockstep/timing.hpp"

// A stream carries one item a tick: inputs from a player, or frames from the host. Each item is sent once reliably. It
// is also repeated in unreliable batches until it is acknowledged, so that a lost datagram seldom costs a round trip.
namespace fixstep::detail::lockstep {

class Outbox {
 public:
  struct Sending {
    Batch batch;  ///< With only `first` and `items` filled in.
    bool reliable = false;
  };

  explicit Outbox(uint64_t first_tick = 0) : first_(first_tick), unsent_(first_tick) {}

  void push(Bytes item) { items_.push_back(std::move(item)); }
  /// The other side has everything before `tick`.
  void acknowledge(uint64_t tick);
  /// Makes the next `take_due` return a batch even without new items, for the other fields of its message.
  void hurry() { hurried_ = true; }
  /// The batches to send now. An idle stream sends an empty one now and then as a heartbeat.
  std::vector<Sending> take_due(nanoseconds elapsed);

  /// The tick of the next item to be pushed.
  [[nodiscard]] uint64_t end() const { return first_ + items_.size(); }

 private:
  [[nodiscard]] const Bytes& item(uint64_t tick) const { return items_[static_cast<size_t>(tick - first_)]; }
  Batch take_unsent();
  [[nodiscard]] Batch newest() const;

  std::deque<Bytes> items_;
  uint64_t first_;
  uint64_t unsent_;
  nanoseconds quiet_{};  ///< The time since the last batch.
  bool hurried_ = true;
};

/// Items stay encoded until they are used, because a short encoding can decode to a large item.
template <class Item>
class Inbox {
 public:
  explicit Inbox(uint64_t first_tick = 0) : next_(first_tick), received_(first_tick) {}

  /// Stores the new items. `check` is called on each, and throws if it is malformed. Throws Error for an item that is
  /// `window` or more ticks after `next()`.
  template <class Check>
  void accept(const Batch& batch, uint64_t window, Check check) {
    if (batch.items.empty()) return;
    if (batch.first >= next_ + window || batch.first + batch.items.size() > next_ + window) {
      throw Error(ErrorCode::LimitExceeded, "", "tick " + std::to_string(batch.first) + " is too far ahead");
    }
    uint64_t tick = batch.first;
    for (const Bytes& bytes : batch.items) {
      if (tick >= received_ && !items_.contains(tick)) {
        check(bytes);
        items_.emplace(tick, bytes);
      }
      ++tick;
    }
    while (items_.contains(received_)) ++received_;
  }

  /// The tick of the item that `front` gives.
  [[nodiscard]] uint64_t next() const { return next_; }
  /// Everything before this tick has arrived.
  [[nodiscard]] uint64_t received() const { return received_; }
  [[nodiscard]] bool ready() const { return next_ < received_; }
  /// The item stays until `pop`, so that a tick which fails can be played again.
  [[nodiscard]] Item front() const {
    Item item;
    decode(items_.at(next_), item);
    return item;
  }
  void pop() { items_.erase(next_++); }

 private:
  std::map<uint64_t, Bytes> items_;
  uint64_t next_;
  uint64_t received_;
};

}  // namespace fixstep::detail::lockstep
