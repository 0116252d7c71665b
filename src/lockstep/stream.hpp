#pragma once

#include <deque>
#include <map>

#include "io/binary/codec.hpp"
#include "lockstep/protocol.hpp"

// One item a tick, from one side to the other. Each is sent once reliably, which guarantees it, and is repeated in
// unreliable batches until it is acknowledged, so that a lost datagram seldom costs a round trip.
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
  /// Makes the next `take_due` send something, as there is news beside the items.
  void hurry() { hurried_ = true; }
  /// What to send now. When there is nothing else, an empty batch now and then shows that this side is alive.
  std::vector<Sending> take_due(milliseconds elapsed);

  /// The tick of the next item to be pushed.
  [[nodiscard]] uint64_t end() const { return first_ + items_.size(); }

 private:
  [[nodiscard]] const Bytes& item(uint64_t tick) const { return items_[static_cast<size_t>(tick - first_)]; }
  Batch take_unsent();
  [[nodiscard]] Batch newest() const;

  std::deque<Bytes> items_;
  uint64_t first_;
  uint64_t unsent_;
  milliseconds quiet_{};
  bool hurried_ = true;
};

/// Items wait as bytes, since a few bytes can stand for a large item.
template <class Item>
class Inbox {
 public:
  explicit Inbox(uint64_t first_tick = 0) : next_(first_tick), received_(first_tick) {}

  /// Keeps the items that are new, once `check` has seen that they decode. Throws Error if one lies `window` or more
  /// ticks past the next to take.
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

  /// The tick of the next item to take.
  [[nodiscard]] uint64_t next() const { return next_; }
  /// Everything before this tick has arrived.
  [[nodiscard]] uint64_t received() const { return received_; }
  [[nodiscard]] bool ready() const { return next_ < received_; }
  Item take() {
    Item item;
    decode(items_.extract(next_++).mapped(), item);
    return item;
  }

 private:
  std::map<uint64_t, Bytes> items_;
  uint64_t next_;
  uint64_t received_;
};

/// The part of a pause that counts towards a timeout. After a long one it is this side that was away.
milliseconds counted(milliseconds elapsed, milliseconds timeout);

}  // namespace fixstep::detail::lockstep
