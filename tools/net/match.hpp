#pragma once

#include "fixstep/replay.hpp"
#include "net/server.hpp"

namespace fixstep::net {

/// One match on the server: its world, its host and its replay. The arguments must outlive it.
class Match final : private LockstepGame {
 public:
  Match(uint32_t number, const Scene& scene, const ServerOptions& options, const Reporter& reporter);
  Match(const Match&) = delete;
  Match& operator=(const Match&) = delete;
  ~Match() override = default;

  void announce_seats() const;
  /// Plays what is ready and reports what happened. It ends a match that everyone has left.
  void update(milliseconds elapsed);

  [[nodiscard]] LockstepHost& host() { return host_; }
  [[nodiscard]] bool in_step() const { return in_step_; }
  /// Why its replay or a dump could not be written. Empty if all were.
  [[nodiscard]] const std::string& write_failure() const { return write_failure_; }

 private:
  void before_step(World& world, const TickInputs& inputs) override;
  LockstepOptions rules();
  void report(const LockstepNotice& notice);
  std::string write_dump(const LockstepNotice& notice, const char* side, std::span<const uint8_t> snapshot);
  void finish_recording();
  void note_failure(const Error& error);

  uint32_t number_;
  const ServerOptions& options_;
  const Reporter& reporter_;
  World world_;
  ScenePlayer script_;
  std::vector<std::string> tokens_;
  LockstepHost host_;
  std::filesystem::path replay_;
  Recorder recorder_;
  milliseconds deserted_{};
  int64_t refusal_allowance_ms_ = 0;
  bool recording_ = true;
  bool in_step_ = true;
  std::string write_failure_;
};

}  // namespace fixstep::net
