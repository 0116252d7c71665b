#include <array>

#include "capi/boundary.hpp"
#include "fixstep/world.hpp"

uint32_t fxs_api_version() { return FXS_API_VERSION; }
uint32_t fxs_simulation_number() { return fixstep::simulation_number; }
const char* fxs_last_error() { return fixstep::detail::capi::last_error_text(); }

fxs_status fxs_fail(fxs_status status, const char* message) {
  return fixstep::detail::capi::note_failure(status, message == nullptr ? "" : message);
}

const char* fxs_status_name(fxs_status status) {
  static constexpr std::array names{"ok",
                                    "invalid_value",
                                    "out_of_range",
                                    "stale_handle",
                                    "duplicate",
                                    "limit_exceeded",
                                    "invalid_state",
                                    "bad_file",
                                    "unsupported_version",
                                    "io",
                                    "null_pointer",
                                    "out_of_memory",
                                    "internal",
                                    "game_failed"};
  static_assert(names.size() == FXS_GAME_FAILED + 1);
  return status >= FXS_OK && status <= FXS_GAME_FAILED ? names[status] : "unknown";
}
