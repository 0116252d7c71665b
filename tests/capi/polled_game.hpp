#pragma once

#include "capi/caller.hpp"
#include "lockstep/table.hpp"

// The game of lockstep/table.hpp, written against the C API.
namespace caller {

struct PolledGame {
  uint8_t score = 0;
  bool taken = false;
  std::map<uint32_t, int> served;  ///< By kind.
  /// Called after the game's own part of each request.
  std::function<void(uint64_t object, const fxs_request&)> also = [](uint64_t, const fxs_request&) {};

  /// Polls to the end, and gives the last poll's status.
  fxs_status serve(uint64_t object) {
    for (fxs_request request;;) {
      const fxs_status status = fxs_poll(object, &request, sizeof request);
      taken = request.taken != 0;
      if (status != FXS_OK || request.kind == FXS_REQUEST_NONE) return status;
      ++served[request.kind];
      play(object, request);
      also(object, request);
    }
  }

 private:
  void play(uint64_t object, const fxs_request& request) {
    if (request.kind == FXS_REQUEST_SAVE) {
      EXPECT_OK(fxs_answer_bytes(object, &score, 1));
    } else if (request.kind == FXS_REQUEST_LOAD) {
      score = request.bytes[0];
    } else if (request.kind == FXS_REQUEST_AFTER_STEP) {
      uint32_t events = 0;
      EXPECT_OK(fxs_world_events(request.world, nullptr, 0, 0, &events));
      score += static_cast<uint8_t>(1 + events);
    }
    for (uint32_t seat = 0; seat < request.player_count; ++seat) {
      if (request.players[seat].byte_count != 1 || request.players[seat].bytes[0] != 1) continue;
      fxs_body piece = 0;
      EXPECT_OK(fxs_world_find_by_key(request.world, seat + 1, &piece));
      EXPECT_OK(give(request.world, {.type = FXS_APPLY_FORCE, .body = piece, .vector = vec(9, score % 5)}));
    }
  }
};

inline fxs_body piece_of(fxs_world world, uint32_t seat) {
  fxs_body piece = 0;
  EXPECT_OK(fxs_world_find_by_key(world, uint64_t{seat} + 1, &piece));
  return piece;
}

struct TableWorld : OwnedWorld {
  explicit TableWorld(uint32_t players) {
    const std::vector<uint8_t> snapshot = save_snapshot(fixstep::test::table_world(players));
    EXPECT_OK(fxs_world_load_snapshot(handle, snapshot.data(), snapshot.size()));
  }
};

struct PolledHost : Owned {
  PolledHost(uint32_t players, fxs_host_options options) : world(players) {
    const std::array bodies{piece_of(world, 0), piece_of(world, 1)};
    const std::array seats{sized<fxs_seat>({.body_count = 1, .token = "token0", .bodies = &bodies[0]}),
                           sized<fxs_seat>({.body_count = 1, .token = "token1", .bodies = &bodies[1]})};
    options.size = sizeof options;
    options.seats = seats.data();
    options.seat_count = players;
    EXPECT_OK(fxs_host_create(world, &options, &game.score, 1, &handle));
  }

  fxs_status update(double elapsed = 0.02) {
    EXPECT_OK(fxs_host_update(handle, elapsed));
    return game.serve(handle);
  }
  [[nodiscard]] fxs_host_info info() const {
    fxs_host_info info{};
    EXPECT_OK(fxs_host_get_info(handle, &info, sizeof info));
    return info;
  }

  TableWorld world;
  PolledGame game;
};

struct PolledSession : Owned {
  explicit PolledSession(const char* token, bool spectate = false) {
    const auto options = sized<fxs_session_options>({.token = token, .spectate = spectate});
    EXPECT_OK(fxs_session_create(world, &options, &handle));
  }

  fxs_status advance(const fxs_player_input* input = nullptr) {
    EXPECT_OK(fxs_session_advance(handle, input));
    return game.serve(handle);
  }
  [[nodiscard]] fxs_session_info info() const {
    fxs_session_info info{};
    EXPECT_OK(fxs_session_get_info(handle, &info, sizeof info));
    return info;
  }

  OwnedWorld world;
  PolledGame game;
};

inline std::vector<fixstep::Packet> packets_of(decltype(fxs_host_take_packets) take, uint64_t object) {
  const fxs_packet* lent = nullptr;
  uint32_t count = 0;
  EXPECT_OK(take(object, &lent, &count));
  std::vector<fixstep::Packet> packets;
  for (const fxs_packet& packet : std::span{lent, count}) {
    const auto* first = static_cast<const uint8_t*>(packet.bytes);
    packets.push_back({packet.connection, {first, first + packet.byte_count}, packet.reliable != 0, packet.last != 0});
  }
  return packets;
}

inline std::span<const fxs_notice> notices_of(decltype(fxs_host_take_notices) take, uint64_t object) {
  const fxs_notice* lent = nullptr;
  uint32_t count = 0;
  EXPECT_OK(take(object, sizeof(fxs_notice), &lent, &count));
  return {lent, count};
}

}  // namespace caller
