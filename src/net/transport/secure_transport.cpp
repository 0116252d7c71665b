#include "net/transport/secure_transport.hpp"

namespace fixstep::detail::net {

SecureTransport::SecureTransport(std::unique_ptr<Transport> plain, const KeyPair& server)
    : plain_(std::move(plain)), own_(server) {}

SecureTransport::SecureTransport(std::unique_ptr<Transport> plain, std::string fingerprint)
    : plain_(std::move(plain)), own_(KeyPair::random()), expected_(std::move(fingerprint)) {}

void SecureTransport::poll(milliseconds wait, std::vector<Arrival>& arrivals) {
  unopened_.clear();
  plain_->poll(wait, unopened_);
  for (const uint32_t late : handshakes_.pass(stopwatch_.lap()))
    refuse(late, "the keys were not agreed in time", false, arrivals);
  for (Arrival& arrival : unopened_) take(arrival, arrivals);
}

void SecureTransport::take(Arrival& arrival, std::vector<Arrival>& arrivals) {
  const auto channel = channels_.find(arrival.connection);
  if (arrival.kind == Arrival::Kind::Opened) {
    handshakes_.start(arrival.connection);
    if (expected_) plain_->send({arrival.connection, SecureChannel::greeting(own_)});
  } else if (arrival.kind == Arrival::Kind::Closed) {
    cut(arrival.connection);
    arrivals.push_back(std::move(arrival));
  } else if (channel == channels_.end()) {
    // An unreliable message may overtake the answer.
    if (arrival.reliable && handshakes_.stop(arrival.connection)) agree_keys(arrival, arrivals);
  } else if (std::optional<Bytes> message = channel->second.open(arrival.bytes, arrival.reliable)) {
    arrival.bytes = std::move(*message);
    arrivals.push_back(std::move(arrival));
  } else if (arrival.reliable) {  // It has taken the place of the real one, which will never be delivered.
    refuse(arrival.connection, "a message was forged or damaged", false, arrivals);
  }
}

void SecureTransport::agree_keys(const Arrival& arrival, std::vector<Arrival>& arrivals) {
  try {
    if (expected_) {
      channels_.emplace(arrival.connection, SecureChannel::connect(arrival.bytes, own_, *expected_));
    } else {
      Packet answer{arrival.connection};
      channels_.emplace(arrival.connection, SecureChannel::accept(arrival.bytes, own_, answer.bytes));
      plain_->send(std::move(answer));
    }
    arrivals.push_back({Arrival::Kind::Opened, arrival.connection});
  } catch (const Error& error) {
    refuse(arrival.connection, error.what(), true, arrivals);
  }
}

void SecureTransport::refuse(uint32_t connection, std::string cause, bool hopeless, std::vector<Arrival>& arrivals) {
  cut(connection);
  arrivals.push_back(
      {.kind = Arrival::Kind::Closed, .connection = connection, .cause = std::move(cause), .hopeless = hopeless});
}

void SecureTransport::send(Packet packet) {
  const auto channel = channels_.find(packet.connection);
  if (channel == channels_.end()) return;
  packet.bytes = channel->second.seal(packet.bytes, packet.reliable);
  plain_->send(std::move(packet));
}

void SecureTransport::cut(uint32_t connection) {
  handshakes_.stop(connection);
  channels_.erase(connection);
  plain_->cut(connection);
}

}  // namespace fixstep::detail::net
