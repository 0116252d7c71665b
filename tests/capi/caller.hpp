#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "fixstep/fixstep.h"

#define EXPECT_OK(call) EXPECT_EQ(call, FXS_OK) << fxs_last_error()
#define EXPECT_REFUSED(call, status, text) \
  EXPECT_EQ(call, status);                 \
  EXPECT_THAT(fxs_last_error(), ::testing::HasSubstr(text))

// What a C++ caller of the C API would write for itself.
namespace caller {

/// Owns a handle.
struct Owned {
  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { fxs_destroy(handle); }
  operator uint64_t() const { return handle; }

  uint64_t handle = 0;
};

struct OwnedWorld : Owned {
  explicit OwnedWorld(uint32_t preset = FXS_PRESET_NONE) {
    const fxs_settings settings{.size = sizeof settings, .preset = preset};
    EXPECT_OK(fxs_world_create(&settings, &handle));
  }
};

template <class T>
T sized(T value = {}) {
  value.size = sizeof value;
  return value;
}

constexpr fxs_vec2 vec(int64_t x, int64_t y) { return {FXS_INT(x), FXS_INT(y)}; }

inline const fxs_shape unit_disc = sized<fxs_shape>({.type = FXS_CIRCLE, .radius = FXS_ONE});

inline fxs_body_def body_at(fxs_vec2 position, const fxs_shape& shape = unit_disc, uint32_t type = FXS_DYNAMIC) {
  return sized<fxs_body_def>({.shape_count = 1,
                              .fields = FXS_BODY_POSITION | FXS_BODY_SHAPES | FXS_BODY_TYPE,
                              .shapes = &shape,
                              .type = type,
                              .position = position});
}

inline fxs_body add(fxs_world world, const fxs_body_def& definition) {
  fxs_body body = 0;
  EXPECT_OK(fxs_world_add_body(world, &definition, &body));
  return body;
}

inline fxs_status give(fxs_world world, fxs_command command) {
  command.size = sizeof command;
  return fxs_world_apply(world, &command);
}

inline void flick(fxs_world world, fxs_body body, fxs_vec2 velocity) {
  EXPECT_OK(give(world, {.type = FXS_SET_VELOCITY, .body = body, .vector = velocity}));
}

inline void step(fxs_world world, int ticks = 1) {
  for (int tick = 0; tick < ticks; ++tick) EXPECT_OK(fxs_world_step(world));
}

/// The result of a call such as fxs_world_hash.
template <class T>
T ask(fxs_status (*call)(uint64_t, T*), uint64_t handle) {
  T value{};
  EXPECT_OK(call(handle, &value));
  return value;
}

inline uint64_t hash_of(fxs_world world) { return ask(fxs_world_hash, world); }

/// A copy of what a call such as fxs_recorder_bytes lends.
inline std::string borrow(fxs_status (*call)(uint64_t, const void**, size_t*), uint64_t handle) {
  const void* bytes = "";
  size_t size = 0;
  EXPECT_OK(call(handle, &bytes, &size));
  return {static_cast<const char*>(bytes), size};
}

inline fxs_body_state state_of(fxs_world world, fxs_body body) {
  fxs_body_state state{};
  EXPECT_OK(fxs_world_states(world, &body, 1, &state, sizeof state));
  return state;
}

inline fxs_verdict verdict_on(const std::string& replay) {
  fxs_verdict verdict{};
  EXPECT_OK(fxs_verify_replay(replay.data(), replay.size(), &verdict, sizeof verdict));
  return verdict;
}

}  // namespace caller

inline bool operator==(const fxs_vec2& a, const fxs_vec2& b) { return a.x == b.x && a.y == b.y; }
