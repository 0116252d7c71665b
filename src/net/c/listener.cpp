#include <deque>
#include <map>

#include "net/c/net_boundary.hpp"
#include "net/transport/gateway.hpp"

namespace fixstep::detail::capi {
namespace {

class HostHandle final : public net::HostPort {
 public:
  explicit HostHandle(fxs_host host) : host_(host) {}

  /// Once this is true, it takes and gives nothing.
  bool destroyed() {
    fxs_host_info ignored{};
    if (fxs_host_get_info(host_, &ignored, sizeof ignored) == FXS_STALE_HANDLE) host_ = 0;
    return host_ == 0;
  }

  [[nodiscard]] fxs_host_info info() const {
    fxs_host_info found{};
    check_engine(fxs_host_get_info(host_, &found, sizeof found));
    return found;
  }

  void receive(uint32_t connection, std::span<const uint8_t> bytes) override {
    check_engine(fxs_host_receive(host_, connection, bytes.data(), bytes.size()));
  }
  void disconnect(uint32_t connection) override {
    if (host_ != 0) check_engine(fxs_host_disconnect(host_, connection));
  }
  std::vector<Packet> take_packets() override {
    return host_ == 0 ? std::vector<Packet>{} : packets_from(fxs_host_take_packets, host_);
  }
  [[nodiscard]] bool expects(std::span<const uint8_t> first) const override {
    fxs_bool expected = 0;
    check_engine(fxs_host_expects(host_, first.data(), first.size(), &expected));
    return expected != 0;
  }
  [[nodiscard]] size_t max_message_bytes() const override { return static_cast<size_t>(info().max_message_bytes); }
  [[nodiscard]] bool finished() const override { return info().finished != 0; }

 private:
  fxs_host host_;
};

struct ListenerObject final : NetObject {
  explicit ListenerObject(const net::ListenOptions& options) : gateway(options) {}

  void remove_destroyed_hosts() {
    for (auto entry = hosts.begin(); entry != hosts.end();) {
      const bool destroyed = entry->second.destroyed();
      if (destroyed) gateway.remove(entry->second);
      entry = destroyed ? hosts.erase(entry) : std::next(entry);
    }
  }

  std::map<fxs_host, HostHandle> hosts;
  net::Gateway gateway;
  std::deque<std::string> warnings;
};

template <class Call>
fxs_status with_listener(fxs_listener listener, const Call& call) {
  return with_net_object<ListenerObject>(listener, "listener", call);
}

void read_port(const fxs_listen_options& given, uint64_t bit, uint32_t value, const char* field,
               Setting<uint16_t>& port) {
  if ((given.fields & bit) == 0) {
    if (value != 0) refuse(ErrorCode::InvalidValue, field, "is set without its bit in `fields`");
  } else if (value == FXS_NO_PORT) {
    port.reset();
  } else if (value <= UINT16_MAX) {
    port = static_cast<uint16_t>(value);
  } else {
    refuse(ErrorCode::OutOfRange, field, "must be from 0 to 65535");
  }
}

net::ListenOptions listen_options_from(const fxs_listen_options& given) {
  if ((given.fields & ~uint64_t{FXS_LISTEN_PORT | FXS_LISTEN_WEBSOCKET_PORT}) != 0)
    refuse(ErrorCode::UnsupportedVersion, "fields", "sets a field that is newer than this library");
  net::ListenOptions options{.certificate = path_or_empty(given.certificate),
                             .private_key = path_or_empty(given.private_key),
                             .behind_proxy = given.behind_proxy != 0,
                             .key_file = path_or_empty(given.key_file)};
  if (given.address != nullptr) options.address = given.address;
  if (given.max_players != 0) options.max_players = given.max_players;
  read_port(given, FXS_LISTEN_PORT, given.port, "port", options.port);
  read_port(given, FXS_LISTEN_WEBSOCKET_PORT, given.websocket_port, "websocket_port", options.websocket_port);
  const std::string origins = text_or_empty(given.origins);
  for (size_t start = 0; start < origins.size(); start += options.origins.back().size() + 1)
    options.origins.push_back(origins.substr(start, origins.find(',', start) - start));
  return options;
}

}  // namespace
}  // namespace fixstep::detail::capi

using namespace fixstep::detail::capi;

fxs_status fxs_listener_create(const fxs_listen_options* options, fxs_listener* out) {
  return net_guarded([&] {
    fxs_listener& handle = required(out, "out");
    const fxs_listen_options given = options == nullptr ? fxs_listen_options{} : read_input(options, "options");
    handle = issue_net_handle(std::make_shared<ListenerObject>(listen_options_from(given)));
  });
}

fxs_status fxs_listener_make_token(fxs_listener listener, const char** token) {
  return with_listener(listener, [&](const ListenerObject& object) {
    thread_local std::string lent;
    lent = fixstep::net::make_token(object.gateway.info());
    required(token, "token") = lent.c_str();
  });
}

fxs_status fxs_listener_add(fxs_listener listener, fxs_host host) {
  return with_listener(listener, [&](ListenerObject& object) {
    if (HostHandle{host}.destroyed()) refuse(fixstep::ErrorCode::StaleHandle, "host", "is 0, stale or of another kind");
    const auto [entry, added] = object.hosts.try_emplace(host, host);
    if (!added) refuse(fixstep::ErrorCode::Duplicate, "host", "was added already");
    object.gateway.add(entry->second);
  });
}

fxs_status fxs_listener_remove(fxs_listener listener, fxs_host host) {
  return with_listener(listener, [&](ListenerObject& object) {
    object.remove_destroyed_hosts();
    if (const auto entry = object.hosts.extract(host)) object.gateway.remove(entry.mapped());
  });
}

fxs_status fxs_listener_receive(fxs_listener listener, uint32_t wait_ms) {
  return with_listener(listener, [&](ListenerObject& object) {
    object.remove_destroyed_hosts();
    // Such a host would refuse its messages, which would then be lost.
    for (const auto& [handle, host] : object.hosts) {
      if (host.info().needs_poll != 0)
        refuse(fixstep::ErrorCode::InvalidState, "", "a host's update is not polled to its end");
    }
    object.gateway.receive(std::chrono::milliseconds{wait_ms});
  });
}

fxs_status fxs_listener_send(fxs_listener listener) {
  return with_listener(listener, [](ListenerObject& object) {
    object.remove_destroyed_hosts();
    object.gateway.send();
  });
}

fxs_status fxs_listener_take_warning(fxs_listener listener, const char** text) {
  return with_listener(listener, [&](ListenerObject& object) {
    const char*& line = required(text, "text");
    if (object.warnings.empty()) std::ranges::move(object.gateway.take_warnings(), std::back_inserter(object.warnings));
    line = nullptr;
    if (object.warnings.empty()) return;
    thread_local std::string lent;
    lent = std::move(object.warnings.front());
    object.warnings.pop_front();
    line = lent.c_str();
  });
}

fxs_status fxs_listener_get_info(fxs_listener listener, fxs_listener_info* out, uint32_t out_size) {
  return with_listener(listener, [&](const ListenerObject& object) {
    const fixstep::net::ListenInfo& info = object.gateway.info();
    thread_local std::string lent;
    lent = info.key;
    Output{out, out_size}.write({.key = lent.c_str(),
                                 .port = info.port ? *info.port : FXS_NO_PORT,
                                 .websocket_port = info.websocket_port ? *info.websocket_port : FXS_NO_PORT,
                                 .delivering = object.gateway.delivering()});
  });
}
