#include "fixstep/checkpoint.hpp"
#include "fixstep/lockstep_host.hpp"
#include "fuzz/fuzz.hpp"
#include "lockstep/varint.hpp"
#include "net/server/saved_match.hpp"
#include "net/transport/address.hpp"
#include "net/transport/secure_transport.hpp"

// The parsers of fixstep::net: an input is an address, a token, a saved match, its seats, or what happens on the wire
// between two ends of an encrypted connection. No socket is opened.
namespace fixstep::fuzz {
namespace {

using namespace detail::net;

enum class Subject : uint8_t { Text, Saved, Seats, Wire };

/// One end of a wire, on which the input decides what arrives.
struct WireEnd final : Transport {
  void poll(milliseconds /*wait*/, std::vector<Arrival>& arrivals) override { arrivals = std::exchange(incoming, {}); }
  void send(Packet packet) override { sent.push_back(std::move(packet)); }
  void flush() override {}
  void cut(uint32_t /*connection*/) override {}
  void limit_messages(size_t /*bytes*/) override {}
  [[nodiscard]] bool delivering(uint32_t /*connection*/) const override { return true; }
  [[nodiscard]] size_t backlog(uint32_t /*connection*/) const override { return 0; }
  [[nodiscard]] uint16_t port() const override { return 0; }

  std::vector<Arrival> incoming{{Arrival::Kind::Opened, 1}};
  std::vector<Packet> sent;
};

struct SecureEnd {
  template <class Identity>
  explicit SecureEnd(const Identity& identity)
      : wire(new WireEnd), secure(std::unique_ptr<Transport>{wire}, identity) {}

  WireEnd* wire;
  SecureTransport secure;
  std::vector<Bytes> unheard;  ///< What it has said, and the other end has not had yet.
  uint32_t said = 0;
};

/// Each step is a byte that says who does what, and a byte string. It may say something, or pass on any packet that the
/// other end has ever sent, with the string laid over it.
void play_wire(detail::lockstep::ByteCursor& steps) {
  static const KeyPair lasting = KeyPair::random();
  std::array ends{SecureEnd{lasting}, SecureEnd{fingerprint(lasting.public_key)}};
  while (steps.left() > 0) {
    const uint8_t step = steps.take(1)[0];
    const std::span<const uint8_t> bytes = steps.sized();
    SecureEnd& end = ends[step & 1];
    SecureEnd& other = ends[~step & 1];
    const bool flag = (step & 2) != 0;
    if ((step & 4) != 0) {
      Bytes& message = end.unheard.emplace_back(bytes.begin(), bytes.end());
      detail::lockstep::put_varint(message, end.said++);
      end.secure.send({1, message, flag});
    } else {
      const size_t which = step >> 3;
      Packet packet = which < other.wire->sent.size() ? other.wire->sent[which] : Packet{};
      packet.bytes.resize(std::max(packet.bytes.size(), bytes.size()));
      for (size_t at = 0; at < bytes.size(); ++at) packet.bytes[at] ^= bytes[at];
      end.wire->incoming.push_back({Arrival::Kind::Message, 1, packet.bytes, packet.reliable != flag});
    }
    std::vector<Arrival> arrivals;
    end.secure.poll({}, arrivals);
    for (const Arrival& arrival : arrivals) {
      if (arrival.kind == Arrival::Kind::Message)
        require(std::erase(other.unheard, arrival.bytes) == 1, "only what the other end said arrives, and only once");
    }
  }
}

struct SeatedHost {
  World world{};
  LockstepGame game;
  LockstepHost host{world, game, {.seats = {{"a"}, {"b"}}}};
};

Bytes about(Subject subject, Bytes bytes) {
  bytes.insert(bytes.begin(), static_cast<uint8_t>(subject));
  return bytes;
}

}  // namespace

void fuzz_connection(const Bytes& input) {
  try {
    detail::lockstep::ByteCursor cursor{input};
    const auto subject = static_cast<Subject>(cursor.take(1)[0] % 4);
    if (subject == Subject::Wire) return play_wire(cursor);
    const Bytes rest{input.begin() + 1, input.end()};
    if (subject == Subject::Saved) {
      const SavedMatch match = decode_saved_match(rest);
      return require(decode_saved_match(encode_saved_match(match)) == match, "a saved match reads back the same");
    }
    if (subject == Subject::Seats) {
      SeatedHost loaded;
      loaded.host.load_seats(rest);
      loaded.host.update(std::chrono::seconds{1});
      return SeatedHost{}.host.load_seats(loaded.host.save_seats());
    }
    const std::string text = text_of(rest);
    const std::string key = fingerprint_in(text);
    require(key.empty() || read_fingerprint(key) == key, "the key in a token is a key");
    require(!is_local_origin(text) || text.starts_with("http"), "a local origin is a page's");
    const Address address = parse_address(text);
    require(address.port != 0 && address.path.starts_with('/'), "an address has a port and a path");
  } catch (const Error& error) {
    require(!error.cause().empty(), "an error names its cause");
  }
}

/// What is saved is changed under its checksum. libFuzzer's own changes suit the rest.
Bytes mutate_connection(const Bytes& input, Random& random) {
  const Subject subject = input.size() < 9 ? Subject::Text : static_cast<Subject>(input[0]);
  if ((subject != Subject::Saved && subject != Subject::Seats) || one_in(random, 4)) return {};
  Bytes bytes = mutate_bytes({input.begin() + 1, input.end() - 8});
  detail::lockstep::put_fixed_width(bytes, hash_bytes(bytes), 8);
  return about(subject, bytes);
}

std::vector<Bytes> connection_seeds() {
  // The greeting and the answer pass. Each end then says a reliable and an unreliable thing, and hears the other's.
  const Bytes talk{5, 0, 0, 0, 1, 0, 7, 1, 'a', 5, 1, 'b', 6, 1, 'c', 4, 1, 'd', 8, 0, 16, 0, 9, 0, 17, 0};
  return {about(Subject::Wire, talk),
          about(Subject::Seats, SeatedHost{}.host.save_seats()),
          about(Subject::Saved, encode_saved_match({"pool", 7777, 443, {1, 2, 3}})),
          about(Subject::Text, bytes_of("wss://game.example:8443/a?b")),
          about(Subject::Text, bytes_of("http://127.0.0.1:80")),
          about(Subject::Text, bytes_of("secret@" + std::string(32, 'a')))};
}

}  // namespace fixstep::fuzz
