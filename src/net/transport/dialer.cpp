#include "net/transport/dialer.hpp"

#include <thread>

#include "net/transport/endpoint.hpp"
#include "net/transport/secure_transport.hpp"

namespace fixstep::detail::net {
namespace {

using Status = LockstepSession::Status;

/// ENet and TCP double their wait after each unanswered try, so starting afresh this often finds a server sooner.
constexpr milliseconds attempt_limit{4000};
constexpr milliseconds pause_between_attempts{250};
/// How long it stays after the end, to acknowledge the server's last message.
constexpr milliseconds farewell{1000};

}  // namespace

Dialer::Dialer(SessionPort& session, ClientOptions options, Resolver resolver)
    : session_(session),
      options_(std::move(options)),
      server_(parse_address(options_.address)),
      resolver_(std::move(resolver)) {
  if (options_.patience <= milliseconds{} || options_.patience > std::chrono::hours{24 * 365})
    throw Error(ErrorCode::OutOfRange, "patience", "must be above 0, and at most a year");
  if (!options_.server_key.empty()) options_.server_key = read_fingerprint(options_.server_key);
  numeric_host_ = resolver_(server_.host);
  dial();
  stopwatch_.lap();
}

void Dialer::dial() {
  const bool remote = !is_loopback(numeric_host_);
  if (server_.scheme == Address::Scheme::Udp) {
    // An open seat's token comes only with the seat. From then on, it is for that server alone.
    if (options_.server_key.empty()) options_.server_key = fingerprint_in(session_.token());
    if (remote && options_.server_key.empty()) {
      throw Error(ErrorCode::InvalidValue, options_.address,
                  "a server on another machine must prove its key: give that key, or a token that the server made");
    }
    link_ = std::make_unique<SecureTransport>(std::make_unique<Endpoint>(Address{numeric_host_, server_.port}),
                                              options_.server_key);
  } else {
    if (remote && server_.scheme == Address::Scheme::Ws && !options_.allow_unencrypted) {
      throw Error(ErrorCode::InvalidValue, options_.address,
                  "ws:// would send the token to another machine in the clear: use wss://");
    }
    if (!open_websocket_) open_websocket_ = websocket_opener(server_, options_.trusted_certificates);
    link_ = open_websocket_(numeric_host_);
  }
  in_phase_ = {};
}

void Dialer::hang_up() {
  link_.reset();
  connection_ = 0;
  in_phase_ = {};
}

void Dialer::give_up(const std::string& cause) {
  hang_up();
  reason_ = options_.address + ": " + cause;
}

void Dialer::receive(milliseconds wait) {
  // A frame that took long, as while a level loads, says nothing about the server.
  const nanoseconds elapsed = lockstep::towards_timeout(stopwatch_.lap(), options_.patience);
  in_phase_ += elapsed;
  if (status() >= ClientStatus::Closed) return;
  const Status session = session_.status();
  if (session == Status::Finished || session == Status::Refused) {
    lingered_ += elapsed;
    closed_ = connection_ == 0 || lingered_ > farewell;
    if (closed_) return hang_up();
  } else if (session == Status::Joining || session == Status::Lost) {
    if (session == Status::Lost && connection_ != 0) hang_up();
    seek_server(elapsed);
  } else {
    ever_seated_ = true;
    unseated_ = {};
    last_cause_.clear();
  }

  if (!link_) return std::this_thread::sleep_for(std::min(wait, pause_between_attempts));
  arrivals_.clear();
  link_->poll(wait, arrivals_);
  for (const Arrival& arrival : arrivals_) take(arrival);
}

void Dialer::seek_server(nanoseconds elapsed) {
  unseated_ += elapsed;
  if (connection_ != 0) return;  // The session has a timeout of its own for the host's state.
  if (unseated_ > options_.patience) {
    return give_up((ever_seated_ ? "lost the server" : "no server answers") +
                   (last_cause_.empty() ? "" : ": " + last_cause_));
  }
  if (in_phase_ < (link_ ? attempt_limit : pause_between_attempts)) return;
  refresh_host();
  try {
    dial();
  } catch (const Error& error) {
    last_cause_ = error.cause();
    hang_up();
  }
}

// A server may move. A look-up can take seconds, and fails while the network is down, so each runs on the side and
// serves the next attempt.
void Dialer::refresh_host() {
  if (next_host_.valid()) {
    if (next_host_.wait_for(milliseconds{}) != std::future_status::ready) return;
    try {
      numeric_host_ = next_host_.get();
    } catch (const Error& error) {
      last_cause_ = error.cause();
    }
  }
  if (server_.host == numeric_host_) return;
  // The future of std::async would make the destructor wait.
  std::packaged_task<std::string(const std::string&)> task{resolver_};
  next_host_ = task.get_future();
  std::thread{std::move(task), server_.host}.detach();
}

void Dialer::take(const Arrival& arrival) {
  if (arrival.kind == Arrival::Kind::Message) return session_.receive(arrival.bytes);
  if (arrival.kind == Arrival::Kind::Opened) {
    connection_ = arrival.connection;
    return session_.reconnect();
  }
  if (connection_ != 0) session_.disconnect();
  if (arrival.hopeless) return give_up(arrival.cause);
  if (!arrival.cause.empty()) last_cause_ = arrival.cause;
  hang_up();
}

void Dialer::send() {
  for (Packet& packet : session_.take_packets()) {
    packet.connection = connection_;
    if (connection_ != 0) link_->send(std::move(packet));
  }
  if (link_) link_->flush();
}

ClientStatus Dialer::status() const {
  if (!reason_.empty()) return ClientStatus::Failed;
  if (closed_) return ClientStatus::Closed;
  return connection_ != 0 ? ClientStatus::Connected : ClientStatus::Connecting;
}

}  // namespace fixstep::detail::net
