#include "fixstep/subscriptions.hpp"

#include <utility>

#include "fixstep/error.hpp"

namespace fixstep {

struct detail::Subscriber {
  EventType type;
  EventDispatcher::Handler handler;
  bool active = true;
};

Subscription& Subscription::operator=(Subscription&& other) noexcept {
  if (this != &other) {
    unsubscribe();
    subscriber_ = std::move(other.subscriber_);
  }
  return *this;
}

void Subscription::unsubscribe() noexcept {
  if (const auto subscriber = std::exchange(subscriber_, nullptr)) subscriber->active = false;
}

Subscription EventDispatcher::subscribe(EventType type, Handler handler) {
  if (!handler) throw Error(ErrorCode::InvalidValue, "handler", "must not be empty");
  if (depth_ == 0 && subscribers_.size() == subscribers_.capacity()) {
    std::erase_if(subscribers_, [](const auto& subscriber) { return subscriber.expired(); });
  }
  auto subscriber = std::make_shared<detail::Subscriber>(detail::Subscriber{type, std::move(handler)});
  subscribers_.push_back(subscriber);
  return Subscription(std::move(subscriber));
}

void EventDispatcher::dispatch(std::span<const Event> events) {
  // Only the outermost dispatch may compact the list, since the others count on its order.
  if (depth_ == 0) std::erase_if(subscribers_, [](const auto& subscriber) { return subscriber.expired(); });
  const size_t count = subscribers_.size();
  if (count == 0) return;
  std::vector<Event> copy = std::exchange(spare_, {});
  copy.assign(events.begin(), events.end());
  ++depth_;
  try {
    for (const Event& event : copy) {
      for (size_t i = 0; i < count; ++i) {
        // The lock keeps a handler alive while it unsubscribes itself.
        const auto subscriber = subscribers_[i].lock();
        if (subscriber && subscriber->active && subscriber->type == event.type) subscriber->handler(event);
      }
    }
  } catch (...) {
    --depth_;
    throw;
  }
  --depth_;
  spare_ = std::move(copy);
}

}  // namespace fixstep
