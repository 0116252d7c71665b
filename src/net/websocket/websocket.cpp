#include "net/transport/websocket.hpp"

#include <map>

#include "net/transport/deadlines.hpp"
#include "net/websocket/connection.hpp"
#include "net/websocket/tls.hpp"

namespace fixstep::detail::net {
namespace {

constexpr int most_handlers_per_poll = 8192;
/// Beyond this many unfinished handshakes, a new connection takes the place of the oldest.
constexpr size_t most_handshakes = 256;

class WebSockets final : public Transport {
 public:
  explicit WebSockets(const WebSocketListening& options) : listening_(options) {
    if (!options.certificate.empty())
      tls_ = std::make_shared<ssl::context>(server_tls(options.certificate, options.private_key));
    try {
      acceptor_.emplace(events_, tcp::endpoint{asio::ip::make_address_v4(options.address.host), options.address.port});
    } catch (const boost::system::system_error& error) {
      throw Error(ErrorCode::Io, options.address.host_and_port(), "cannot listen: " + error.code().message());
    }
  }

  WebSockets(const Address& server, const std::string& numeric_host, std::shared_ptr<ssl::context> tls)
      : tls_(std::move(tls)) {
    add(ByteStream::Socket{events_}).connect(server, numeric_host);
  }

  WebSockets(const WebSockets&) = delete;
  WebSockets& operator=(const WebSockets&) = delete;
  ~WebSockets() override = default;

  void poll(milliseconds wait, std::vector<Arrival>& arrivals) override {
    accept_next();
    if (shared_.arrivals.empty() && wait > milliseconds{}) events_.run_one_for(wait);
    flush();
    const size_t first = arrivals.size();
    for (Arrival& arrival : std::exchange(shared_.arrivals, {})) {
      if (connections_.contains(arrival.connection)) arrivals.push_back(std::move(arrival));
    }
    for (const Arrival& arrival : std::span{arrivals}.subspan(first)) {
      handshakes_.stop(arrival.connection);
      if (arrival.kind == Arrival::Kind::Closed) connections_.erase(arrival.connection);
    }
    for (const uint32_t late : handshakes_.pass(stopwatch_.lap())) {
      cut(late);
      arrivals.push_back({.kind = Arrival::Kind::Closed, .connection = late, .cause = "the handshake took too long"});
    }
  }

  void send(Packet packet) override {
    if (const auto found = connections_.find(packet.connection); found != connections_.end())
      found->second->send(std::move(packet));
  }

  void flush() override {
    for (int count = 0; count < most_handlers_per_poll && events_.poll_one() != 0;) ++count;
  }

  void cut(uint32_t connection) override {
    handshakes_.stop(connection);
    if (const auto entry = connections_.extract(connection)) entry.mapped()->cut();
  }

  void limit_messages(size_t bytes) override { shared_.longest_message = bytes; }
  [[nodiscard]] bool delivering(uint32_t connection) const override { return connections_.contains(connection); }
  [[nodiscard]] size_t backlog(uint32_t connection) const override {
    const auto found = connections_.find(connection);
    return found == connections_.end() ? 0 : found->second->backlog();
  }
  [[nodiscard]] uint16_t port() const override { return acceptor_ ? acceptor_->local_endpoint().port() : uint16_t{0}; }

 private:
  WebSocketConnection& add(ByteStream::Socket socket) {
    last_connection_ += 2;
    handshakes_.start(last_connection_);
    auto& added = connections_[last_connection_];
    added = std::make_shared<WebSocketConnection>(shared_, last_connection_, std::move(socket), tls_.get());
    return *added;
  }

  /// After an error, such as having no descriptor left, it waits for the next poll.
  void accept_next() {
    if (!acceptor_ || std::exchange(accepting_, true)) return;
    acceptor_->async_accept([this](error_code error, ByteStream::Socket socket) {
      accepting_ = false;
      const bool crowded = error || connections_.size() >= listening_.max_connections;
      if (handshakes_.size() >= (crowded ? 1 : most_handshakes)) cut(handshakes_.oldest());
      if (error) return;
      if (connections_.size() < listening_.max_connections) add(std::move(socket)).accept(listening_.allows_origin);
      accept_next();
    });
  }

  // The event loop owns the connections that have handlers pending, so all that they use comes before it.
  WebSocketListening listening_;
  std::shared_ptr<ssl::context> tls_;
  WebSocketConnection::Shared shared_;
  asio::io_context events_{1};
  asio::executor_work_guard<ByteStream::executor_type> never_out_of_work_{events_.get_executor()};
  std::optional<asio::basic_socket_acceptor<tcp, ByteStream::executor_type>> acceptor_;
  std::map<uint32_t, std::shared_ptr<WebSocketConnection>> connections_;
  Deadlines handshakes_{handshake_limit};
  Stopwatch stopwatch_;
  uint32_t last_connection_ = 0;
  bool accepting_ = false;
};

}  // namespace

std::unique_ptr<Transport> listen_for_websockets(const WebSocketListening& options) {
  return std::make_unique<WebSockets>(options);
}

WebSocketOpener websocket_opener(const Address& server, const std::filesystem::path& trusted) {
  std::shared_ptr<ssl::context> tls;
  if (server.scheme == Address::Scheme::Wss) tls = std::make_shared<ssl::context>(client_tls(trusted));
  return [server, tls](const std::string& numeric_host) {
    return std::make_unique<WebSockets>(server, numeric_host, tls);
  };
}

}  // namespace fixstep::detail::net
