#pragma once

#include <map>

#include "net/transport/transport.hpp"

namespace fixstep::detail::net {

/// Connections that have a limited time to do something.
class Deadlines {
 public:
  explicit Deadlines(nanoseconds limit) : limit_(limit) {}

  void start(uint32_t connection) { ages_[connection] = {}; }
  /// Returns whether the connection had a deadline.
  bool stop(uint32_t connection) { return ages_.erase(connection) != 0; }

  [[nodiscard]] size_t size() const { return ages_.size(); }
  /// The one that connected first. There must be one.
  [[nodiscard]] uint32_t oldest() const { return ages_.begin()->first; }

  /// Removes and returns those whose time is up.
  std::vector<uint32_t> pass(nanoseconds elapsed) {
    std::vector<uint32_t> late;
    for (auto& [connection, age] : ages_) {
      age += lockstep::towards_timeout(elapsed, limit_);
      if (age > limit_) late.push_back(connection);
    }
    for (const uint32_t connection : late) ages_.erase(connection);
    return late;
  }

 private:
  nanoseconds limit_;
  std::map<uint32_t, nanoseconds> ages_;
};

}  // namespace fixstep::detail::net
