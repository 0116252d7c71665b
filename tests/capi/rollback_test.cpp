#include "capi/caller.hpp"
#include "fixstep/game_state.hpp"

namespace caller {
namespace {

struct Score {
  int32_t goals[4];
  uint32_t players;
  fxs_body puck;
};

// NOLINTBEGIN(modernize-use-nullptr): the manual shows it as C.
void score_fields(fxs_state io, struct Score* score) {
  fxs_state_begin_list(io, "goals", 4, &score->players);
  for (uint32_t i = 0; i < score->players; ++i) fxs_state_int32(io, NULL, &score->goals[i]);
  fxs_state_end(io);
  fxs_state_handle(io, "puck", &score->puck);
}
// NOLINTEND(modernize-use-nullptr)

struct ScoreTwin {
  std::vector<int64_t> goals;
  fixstep::BodyId puck{3, 1};
  static void fields(auto& io, auto& self) {
    io.field("goals", self.goals);
    io.field("puck", self.puck);
  }
};

std::vector<uint8_t> twin_bytes(std::vector<int64_t> goals) {
  std::vector<uint8_t> bytes;
  fixstep::save_state(ScoreTwin{std::move(goals)}, bytes);
  return bytes;
}

TEST(StateInC, HasTheBytesOfCppAndLoadsThem) {
  Owned io;
  EXPECT_OK(fxs_state_create(&io.handle));
  Score score{{7, -2}, 2, uint64_t{1} << 32 | 3};
  const void* bytes = nullptr;
  size_t size = 0;
  EXPECT_OK(fxs_state_begin_save(io));
  score_fields(io, &score);
  EXPECT_OK(fxs_state_finish(io, &bytes, &size));
  const auto* first = static_cast<const uint8_t*>(bytes);
  EXPECT_EQ(std::vector(first, first + size), twin_bytes({7, -2}));

  const char* json = nullptr;
  EXPECT_OK(fxs_state_to_json(bytes, size, &json));
  EXPECT_STREQ(json, R"({"goals": [7, -2], "puck": [3, 1]})");
  const std::vector<uint8_t> other = twin_bytes({7, 5});
  fxs_difference difference{};
  EXPECT_OK(fxs_state_first_difference(bytes, size, other.data(), other.size(), &difference, sizeof difference));
  EXPECT_STREQ(difference.field, "goals[1]");

  Score loaded{};
  EXPECT_OK(fxs_state_begin_load(io, bytes, size));
  score_fields(io, &loaded);
  EXPECT_OK(fxs_state_finish(io, nullptr, nullptr));
  EXPECT_EQ(std::tuple(loaded.players, loaded.goals[1], loaded.puck), std::tuple(2U, -2, score.puck));
}

TEST(StateInC, TheFirstFailureIsStillThereAtTheFinish) {
  Owned io;
  EXPECT_OK(fxs_state_create(&io.handle));
  EXPECT_REFUSED(fxs_state_end(io), FXS_INVALID_STATE, "has not begun");
  const auto load = [&](const std::vector<uint8_t>& bytes) {
    Score score{.players = 99};
    fxs_state_begin_load(io, bytes.data(), bytes.size());
    score_fields(io, &score);
    return fxs_state_finish(io, nullptr, nullptr);
  };
  EXPECT_REFUSED(load(twin_bytes({1, 2, 3, 4, 5})), FXS_LIMIT_EXCEEDED, "goals: has 5 items");
  EXPECT_REFUSED(load(twin_bytes({1, INT64_MAX})), FXS_BAD_FILE, "goals[1]: is out of range");
  EXPECT_REFUSED(load({1, 2, 3}), FXS_BAD_FILE, "not a StateWriter's");

  EXPECT_OK(fxs_state_begin_save(io));
  EXPECT_OK(fxs_state_begin_record(io, "open"));
  EXPECT_REFUSED(fxs_state_finish(io, nullptr, nullptr), FXS_INVALID_STATE, "is not ended");
}

TEST(RingInC, KeepsTheLatestTicks) {
  const OwnedWorld world;
  Owned ring;
  EXPECT_REFUSED(fxs_checkpoint_ring_create(0, &ring.handle), FXS_OUT_OF_RANGE, "capacity");
  EXPECT_OK(fxs_checkpoint_ring_create(2, &ring.handle));
  for (uint8_t tick = 0; tick < 3; ++tick, step(world)) EXPECT_OK(fxs_checkpoint_ring_save(ring, world, &tick, 1));
  EXPECT_EQ(ask(fxs_checkpoint_ring_size, ring), 2U);
  EXPECT_REFUSED(fxs_checkpoint_ring_restore(ring, 0, world), FXS_OUT_OF_RANGE, "from 1 to 2");
  EXPECT_OK(fxs_checkpoint_ring_restore(ring, 1, world));
  EXPECT_EQ(ask(fxs_world_tick, world), 1U);
}

TEST(InterpolatorInC, DrawsBetweenTicksAndOutlivesItsWorldsHandle) {
  Owned interpolator;
  fxs_body body = 0;
  {
    const OwnedWorld world;
    body = add(world, body_at(vec(0, 5)));
    EXPECT_OK(fxs_interpolator_create(world, &interpolator.handle));
    flick(world, body, vec(60, 0));
    step(world);
  }
  fxs_pose3 pose{};
  uint32_t total = 0;
  EXPECT_OK(fxs_interpolator_sample_3d(interpolator, FXS_ONE / 4, &pose, 1, &total));
  EXPECT_EQ(total, 1U);
  EXPECT_NEAR(pose.x, 0.25, 1e-6);
  EXPECT_EQ(pose.z, 5);
  fxs_pose2 flat{};
  EXPECT_REFUSED(fxs_interpolator_pose(interpolator, body + 1, 0, &flat), FXS_STALE_HANDLE, "is not in this frame");
}

}  // namespace
}  // namespace caller
