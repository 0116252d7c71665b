#include "net/c/net_boundary.hpp"

#include <map>

namespace fixstep::detail::capi {
namespace {

struct NetHandles {
  std::mutex mutex;
  std::map<uint64_t, std::shared_ptr<NetObject>> objects;
  uint64_t issued = 0;
};

/// Never destroyed, since a runtime's finalizers may still call as the process ends.
NetHandles& net_handles() {
  static auto* const handles = new NetHandles;
  return *handles;
}

}  // namespace

uint64_t issue_net_handle(std::shared_ptr<NetObject> object) {
  NetHandles& handles = net_handles();
  const std::lock_guard lock{handles.mutex};
  // No handle of the engine's has this lower half, so each library takes the other's for stale.
  const uint64_t handle = ++handles.issued << 32 | UINT32_MAX;
  handles.objects.emplace(handle, std::move(object));
  return handle;
}

std::shared_ptr<NetObject> find_net_object(uint64_t handle) {
  NetHandles& handles = net_handles();
  const std::lock_guard lock{handles.mutex};
  const auto found = handles.objects.find(handle);
  return found == handles.objects.end() ? nullptr : found->second;
}

void check_engine(fxs_status status) {
  if (status == FXS_OK) return;
  throw Error(status == FXS_STALE_HANDLE ? ErrorCode::StaleHandle : ErrorCode::InvalidState, "", fxs_last_error());
}

std::vector<Packet> packets_from(TakePackets take, uint64_t object) {
  const fxs_packet* first = nullptr;
  uint32_t count = 0;
  check_engine(take(object, &first, &count));
  std::vector<Packet> packets;
  for (const fxs_packet& packet : std::span{first, count}) {
    const std::span<const uint8_t> bytes = bytes_in(packet.bytes, packet.byte_count);
    packets.push_back({packet.connection, {bytes.begin(), bytes.end()}, packet.reliable != 0, packet.last != 0});
  }
  return packets;
}

}  // namespace fixstep::detail::capi

fxs_status fxs_net_destroy(uint64_t object) {
  using namespace fixstep::detail::capi;
  return net_guarded([&] {
    // It is destroyed after the table is unlocked.
    const std::shared_ptr<NetObject> held = find_net_object(object);
    const std::lock_guard lock{net_handles().mutex};
    if (net_handles().objects.erase(object) == 0)
      refuse(fixstep::ErrorCode::StaleHandle, "object", "is no client or listener");
  });
}
