#pragma once

#include "fixstep/lockstep_host.hpp"
#include "lockstep/task.hpp"

namespace fixstep::detail::lockstep {

/// One call of the game. What it points to lasts until it is answered.
struct Request {
  /// Bits, so that they also make sets. The C API has the same values.
  enum Kind : uint32_t {
    BeforeStep = 1 << 0,
    AfterStep = 1 << 1,
    ReactToStep = 1 << 2,
    IsAtRest = 1 << 3,
    SeatToMove = 1 << 4,
    Save = 1 << 5,
    Load = 1 << 6,
    Events = 1 << 7,
    Director = 1 << 8,
    Permit = 1 << 9,
    PermitBytes = 1 << 10,
    MayPlay = 1 << 11,
  };
  /// The methods of LockstepGame, and what only a host asks of its owner.
  static constexpr uint32_t game_kinds = Director - 1;
  static constexpr uint32_t host_kinds = Director | Permit | PermitBytes | MayPlay;

  Kind kind{};
  World* world = nullptr;
  const TickInputs* inputs = nullptr;
  std::vector<Command>* reactions = nullptr;
  std::vector<uint8_t>* saved = nullptr;
  uint64_t tick = 0;  ///< For Events.
  std::span<const Event> events{};
  Certainty certainty{};
  uint32_t player = 0;
  const Command* command = nullptr;
  std::span<const uint8_t> bytes{};
  bool is_order = false;
  uint32_t answer = 0;  ///< A flag or a seat. It starts as the answer of a game that gives none.
};

/// How a task reaches the game: by calling a LockstepGame, or by suspending until the link's owner has answered.
class GameLink {
 public:
  class [[nodiscard]] Answer {
   public:
    explicit Answer(GameLink& link) : link_(&link) {}

    bool await_ready() { return link_->answer_at_once(link_->request_); }
    template <class Promise>
    void await_suspend(std::coroutine_handle<Promise> asker) noexcept {
      link_->pending_ = &link_->request_;
      link_->asker_ = &asker.promise();
    }
    uint32_t await_resume() {
      link_->throw_failure();
      return link_->request_.answer;
    }

   private:
    GameLink* link_;
  };

  /// Tasks that use this link never suspend.
  explicit GameLink(LockstepGame& game) : game_(&game), wanted_(Request::game_kinds) {}
  /// Tasks suspend at each request of these kinds.
  explicit GameLink(uint32_t wanted) : wanted_(wanted) {}

  /// These three serve a link to a LockstepGame. The options and `may_play` must last as long as they are used.
  [[nodiscard]] std::vector<uint8_t> save_now() const;
  void use_hooks(const LockstepOptions& options);
  void use_may_play(const std::function<bool()>& may_play);

  [[nodiscard]] bool wants(Request::Kind kind) const { return (wanted_ & kind) != 0; }
  Answer ask(const Request& request) {
    request_ = request;
    return Answer{*this};
  }
  Answer tell_events(uint64_t tick, std::span<const Event> events, Certainty certainty) {
    return ask({.kind = Request::Events, .tick = tick, .events = events, .certainty = certainty});
  }

  /// The request at which a task is suspended, or null.
  [[nodiscard]] Request* pending() const { return pending_; }
  /// Goes on from the pending request to the next, or to the outermost task's end. The request throws any `failure`.
  void resume(std::exception_ptr failure);

 private:
  bool answer_at_once(Request& request) const;
  void throw_failure();

  LockstepGame* game_ = nullptr;
  const LockstepOptions* hooks_ = nullptr;
  const std::function<bool()>* may_play_ = nullptr;
  uint32_t wanted_;
  Request
      request_;  ///< Here, and not in each Answer, which would make the tasks' frames too large to allocate quickly.
  Request* pending_ = nullptr;
  TaskState* asker_ = nullptr;
  std::exception_ptr failure_;
};

}  // namespace fixstep::detail::lockstep
