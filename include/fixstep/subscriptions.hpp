#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "fixstep/events.hpp"

namespace fixstep {

namespace detail {
struct Subscriber;
}

/// Keeps a handler subscribed for as long as it lives. It may outlive its dispatcher.
class [[nodiscard]] Subscription {
 public:
  Subscription() = default;
  Subscription(Subscription&& other) noexcept = default;
  Subscription& operator=(Subscription&& other) noexcept;
  ~Subscription() { unsubscribe(); }

  /// The handler is not called again, even for the rest of a dispatch that is under way.
  void unsubscribe() noexcept;
  explicit operator bool() const { return subscriber_ != nullptr; }

 private:
  friend class EventDispatcher;
  explicit Subscription(std::shared_ptr<detail::Subscriber> subscriber) : subscriber_(std::move(subscriber)) {}

  std::shared_ptr<detail::Subscriber> subscriber_;
};

/// Hands events to handlers by type. It is for one thread.
class EventDispatcher {
 public:
  using Handler = std::function<void(const Event& event)>;

  /// A handler that is added during a dispatch gets events from the next dispatch on.
  Subscription subscribe(EventType type, Handler handler);

  /// Goes through the events in order, and for each through its handlers in the order of subscription.
  /// It works on a copy, so a handler may do anything to the world, and may subscribe, unsubscribe and dispatch.
  void dispatch(std::span<const Event> events);

 private:
  std::vector<std::weak_ptr<detail::Subscriber>> subscribers_;
  std::vector<Event> spare_;
  uint32_t depth_ = 0;
};

}  // namespace fixstep
