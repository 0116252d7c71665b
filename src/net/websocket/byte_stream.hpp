#pragma once

// Asio 1.18 uses std::exchange without its header.
#include <utility>
// The blank comment keeps the formatter from sorting these first.
//
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/beast/core/buffer_traits.hpp>
#include <boost/beast/core/buffers_prefix.hpp>
#include <boost/beast/core/role.hpp>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace fixstep::detail::net {

namespace asio = boost::asio;
namespace beast = boost::beast;
using asio::ip::tcp;
using boost::system::error_code;

/// A TCP connection with or without TLS, as one type. It also hides the types of Beast's handlers from Asio, which
/// would otherwise compile its operations anew for each, and take minutes.
class ByteStream {
 public:
  using executor_type = asio::io_context::executor_type;
  using Socket = asio::basic_stream_socket<tcp, executor_type>;

  ByteStream(Socket connected, asio::ssl::context* context) : socket(std::move(connected)) {
    if (context != nullptr) tls.emplace(socket, *context);
  }

  executor_type get_executor() { return socket.get_executor(); }

  template <class Buffers, class Handler>
  void async_read_some(const Buffers& buffers, Handler handler) {
    read(first_with_room(buffers), erase(std::move(handler)));
  }

  /// A frame's header and payload leave as one segment.
  template <class Buffers, class Handler>
  void async_write_some(const Buffers& buffers, Handler handler) {
    outgoing_.resize(std::min(beast::buffer_bytes(buffers), most_bytes_per_write));
    asio::buffer_copy(asio::buffer(outgoing_), buffers);
    write(erase(std::move(handler)));
  }

  Socket socket;
  std::optional<asio::ssl::stream<Socket&>> tls;
  /// Each read and write keeps this alive. Beast's own pings do not, and TLS touches the stream as one completes.
  std::weak_ptr<void> owner;

 private:
  using Done = std::function<void(error_code, size_t)>;
  static constexpr size_t most_bytes_per_write = 16'384;

  template <class Handler>
  Done erase(Handler handler) {
    // std::function needs a handler that can be copied.
    return [alive = owner.lock(), held = std::make_shared<Handler>(std::move(handler))](error_code error, size_t size) {
      (*held)(error, size);
    };
  }

  template <class Buffers>
  static asio::mutable_buffer first_with_room(const Buffers& buffers) {
    for (auto each = asio::buffer_sequence_begin(buffers); each != asio::buffer_sequence_end(buffers); ++each) {
      if (asio::mutable_buffer(*each).size() != 0) return *each;
    }
    return {};
  }

  void read(asio::mutable_buffer buffer, Done done) {
    if (tls) return tls->async_read_some(buffer, std::move(done));
    socket.async_read_some(buffer, std::move(done));
  }

  void write(Done done) {
    const asio::const_buffer buffer{outgoing_.data(), outgoing_.size()};
    if (tls) return tls->async_write_some(buffer, std::move(done));
    socket.async_write_some(buffer, std::move(done));
  }

  std::vector<uint8_t> outgoing_;
};

// Beast finds these two by their names.

inline void beast_close_socket(ByteStream& stream) {
  error_code ignored;
  stream.socket.close(ignored);
}

/// The WebSocket's own close has shown that nothing was cut off, so TLS need not show it again.
template <class Handler>
void async_teardown(beast::role_type /*role*/, ByteStream& stream, Handler handler) {
  beast_close_socket(stream);
  asio::post(stream.get_executor(), [done = std::move(handler)]() mutable { done(error_code{}); });
}

}  // namespace fixstep::detail::net
