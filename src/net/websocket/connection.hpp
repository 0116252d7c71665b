#pragma once

#include "net/websocket/byte_stream.hpp"
//
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <deque>

#include "net/transport/websocket.hpp"

namespace fixstep::detail::net {

namespace http = beast::http;
namespace websocket = beast::websocket;

/// One WebSocket, from its handshake to its close. Its pending operations keep it alive.
class WebSocketConnection : public std::enable_shared_from_this<WebSocketConnection> {
 public:
  using OriginCheck = std::function<bool(std::string_view origin)>;

  /// What it shares with the others of its transport, which must outlive it.
  struct Shared {
    std::vector<Arrival> arrivals;
    size_t longest_message = longest_server_message;
  };

  WebSocketConnection(Shared& shared, uint32_t number, ByteStream::Socket socket, asio::ssl::context* tls)
      : shared_(shared), number_(number), stream_(std::move(socket), tls) {
    stream_.binary(true);
    stream_.set_option(websocket::stream_base::timeout{handshake_limit, 2 * keep_alive_gap, true});
  }

  /// Takes a socket that a client has just connected.
  void accept(const OriginCheck& allows_origin) {
    stream_.read_message_max(longest_first_message);
    start_tls(asio::ssl::stream_base::server, [this, &allows_origin] {
      http::async_read(bytes(), incoming_, request_, then([this, &allows_origin] { answer(allows_origin); }));
    });
  }

  void connect(const Address& server, const std::string& numeric_host) {
    stream_.read_message_max(shared_.longest_message);
    if (bytes().tls) expect_certificate_for(server.host);
    const tcp::endpoint place{asio::ip::make_address_v4(numeric_host), server.port};
    bytes().socket.async_connect(
        place, then([this, server] { start_tls(asio::ssl::stream_base::client, [this, server] { ask(server); }); }));
  }

  void send(Packet packet) {
    // A later unreliable packet repeats all that this one says.
    if (phase_ != Phase::Open || (!packet.reliable && outgoing_.size() >= most_packets_queued)) return;
    if (packet.last) phase_ = Phase::Closing;
    backlog_ += queued_size(packet.bytes.size());
    outgoing_.push_back(std::move(packet.bytes));
    if (outgoing_.size() == 1) write_next();
  }

  [[nodiscard]] size_t backlog() const { return backlog_; }

  /// Closes it with no arrival.
  void cut() {
    phase_ = Phase::Closed;
    beast_close_socket(bytes());
  }

 private:
  enum class Phase : uint8_t { Opening, Open, Closing, Closed };

  static constexpr const char* subprotocol = "fixstep";
  /// A server's limit for a connection's first message, which asks for a seat.
  static constexpr size_t longest_first_message = 1024;
  static constexpr size_t most_packets_queued = 16;

  ByteStream& bytes() { return stream_.next_layer(); }

  /// A completion handler that goes on with `next`, or else closes the connection. All have this one type.
  struct Then {
    std::shared_ptr<WebSocketConnection> self;
    std::function<void()> next;
    void operator()(error_code error, size_t /*size*/ = 0) const {
      if (self->phase_ == Phase::Closed) return;
      if (error) return self->fail(error);
      next();
    }
  };
  Then then(std::function<void()> next) { return {shared_from_this(), std::move(next)}; }

  void close(std::string cause, bool hopeless = false) {
    cut();
    shared_.arrivals.push_back(
        {.kind = Arrival::Kind::Closed, .connection = number_, .cause = std::move(cause), .hopeless = hopeless});
  }

  void fail(error_code error) {
    const long verdict = bytes().tls ? SSL_get_verify_result(bytes().tls->native_handle()) : X509_V_OK;
    if (verdict != X509_V_OK)
      return close(std::string{"the server's certificate is not trusted: "} + X509_verify_cert_error_string(verdict),
                   true);
    // That an open connection ends is no news, unless it broke a rule.
    const bool tell = phase_ == Phase::Opening || error == websocket::condition::protocol_violation ||
                      error == websocket::error::message_too_big;
    close(tell ? error.message() : std::string{});
  }

  void expect_certificate_for(const std::string& host) {
    SSL* handle = bytes().tls->native_handle();
    if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(handle), host.c_str()) == 1) return;
    if (SSL_set1_host(handle, host.c_str()) != 1 || SSL_set_tlsext_host_name(handle, host.c_str()) != 1)
      throw Error(ErrorCode::InvalidValue, host, "is not a name that a certificate can have");
  }

  void start_tls(asio::ssl::stream_base::handshake_type role, std::function<void()> next) {
    bytes().owner = weak_from_this();
    error_code ignored;
    bytes().socket.set_option(tcp::no_delay{true}, ignored);
    if (!bytes().tls) return next();
    bytes().tls->async_handshake(role, then(std::move(next)));
  }

  void ask(const Address& server) {
    stream_.set_option(websocket::stream_base::decorator{
        [](websocket::request_type& request) { request.set(http::field::sec_websocket_protocol, subprotocol); }});
    stream_.async_handshake(server.host_and_port(), server.path, then([this] { open(); }));
  }

  void answer(const OriginCheck& allows_origin) {
    if (const auto origin = request_.find(http::field::origin); origin != request_.end()) {
      const std::string site{origin->value().data(), origin->value().size()};
      if (!allows_origin(site)) return close("the page's origin is not allowed: " + site.substr(0, 100));
    }
    incoming_.clear();
    stream_.set_option(websocket::stream_base::decorator{[](websocket::response_type& response) {
      response.set(http::field::server, subprotocol);
      response.set(http::field::sec_websocket_protocol, subprotocol);
    }});
    stream_.async_accept(request_, then([this] { open(); }));
  }

  void open() {
    request_ = {};
    phase_ = Phase::Open;
    shared_.arrivals.push_back({Arrival::Kind::Opened, number_});
    read_next();
  }

  void read_next() {
    stream_.async_read(incoming_, then([this] {
                         if (!stream_.got_binary()) return close("a message is text");
                         const auto* data = static_cast<const uint8_t*>(incoming_.data().data());
                         shared_.arrivals.push_back({Arrival::Kind::Message, number_, {data, data + incoming_.size()}});
                         incoming_.clear();
                         if (incoming_.capacity() > 16 * longest_first_message) incoming_.shrink_to_fit();
                         stream_.read_message_max(shared_.longest_message);
                         read_next();
                       }));
  }

  void write_next() {
    stream_.async_write(asio::const_buffer{outgoing_.front().data(), outgoing_.front().size()}, then([this] {
                          backlog_ -= queued_size(outgoing_.front().size());
                          outgoing_.pop_front();
                          if (!outgoing_.empty()) return write_next();
                          if (phase_ == Phase::Closing)
                            stream_.async_close(websocket::close_code::normal, then([this] { close({}); }));
                        }));
  }

  Shared& shared_;
  uint32_t number_;
  Phase phase_ = Phase::Opening;
  websocket::stream<ByteStream, false> stream_;
  http::request<http::empty_body> request_;
  beast::flat_buffer incoming_;
  std::deque<Bytes> outgoing_;
  size_t backlog_ = 0;
};

}  // namespace fixstep::detail::net
