#pragma once

#include <filesystem>
#include <memory>
#include <mutex>

#include "capi/boundary.hpp"
#include "fixstep/lockstep.hpp"

#if defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility push(default)
#include "fixstep/net.h"
#pragma GCC visibility pop
#else
#include "fixstep/net.h"
#endif

// This library reaches the engine only through the public C API, since the engine is in another shared library.
namespace fixstep::detail::capi {

struct NetObject {
  virtual ~NetObject() = default;
  std::mutex mutex;
};

uint64_t issue_net_handle(std::shared_ptr<NetObject> object);
/// Null for a stale handle.
std::shared_ptr<NetObject> find_net_object(uint64_t handle);

/// As `guarded`, and hands a failure to the engine's library, so that fxs_last_error() has it.
template <class Call>
fxs_status net_guarded(const Call& call) noexcept {
  const fxs_status status = guarded(call);
  return status == FXS_OK ? status : fxs_fail(status, last_error_text());
}

/// Runs a call's body with its object locked.
template <class Object, class Call>
fxs_status with_net_object(uint64_t handle, const char* field, const Call& call) noexcept {
  return net_guarded([&] {
    const auto object = std::dynamic_pointer_cast<Object>(find_net_object(handle));
    if (!object) refuse(ErrorCode::StaleHandle, field, "is 0, stale or of another kind");
    const std::lock_guard lock{object->mutex};
    call(*object);
  });
}

/// Throws the Error for a call of the engine's that failed.
void check_engine(fxs_status status);

using TakePackets = fxs_status (*)(uint64_t object, const fxs_packet** packets, uint32_t* count);
std::vector<Packet> packets_from(TakePackets take, uint64_t object);

inline std::string text_or_empty(const char* text) { return text == nullptr ? "" : text; }

inline std::filesystem::path path_or_empty(const char* text) {
  const std::string name = text_or_empty(text);
  return std::u8string{name.begin(), name.end()};
}

}  // namespace fixstep::detail::capi
