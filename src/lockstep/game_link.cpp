#include "lockstep/game_link.hpp"

namespace fixstep::detail::lockstep {

std::vector<uint8_t> GameLink::save_now() const {
  std::vector<uint8_t> bytes;
  game_->save(bytes);
  return bytes;
}

void GameLink::use_hooks(const LockstepOptions& options) {
  hooks_ = &options;
  if (options.director) wanted_ |= Request::Director;
  if (options.permit) wanted_ |= Request::Permit;
  if (options.permit_bytes) wanted_ |= Request::PermitBytes;
}

void GameLink::use_may_play(const std::function<bool()>& may_play) {
  may_play_ = &may_play;
  wanted_ = may_play ? wanted_ | Request::MayPlay : wanted_ & ~uint32_t{Request::MayPlay};
}

void GameLink::resume(std::exception_ptr failure) {
  failure_ = std::move(failure);
  pending_ = nullptr;
  for (TaskState* task = std::exchange(asker_, nullptr); task != nullptr && pending_ == nullptr; task = task->caller)
    task->handle.resume();
}

void GameLink::throw_failure() {
  if (failure_) std::rethrow_exception(std::exchange(failure_, {}));
}

bool GameLink::answer_at_once(Request& request) const {
  if (!wants(request.kind)) return true;
  if (game_ == nullptr) return false;
  switch (request.kind) {
    case Request::BeforeStep:
      game_->before_step(*request.world, *request.inputs);
      break;
    case Request::AfterStep:
      game_->after_step(*request.world);
      break;
    case Request::ReactToStep:
      game_->react_to_step(*request.world, *request.reactions);
      break;
    case Request::IsAtRest:
      request.answer = game_->is_at_rest(*request.world);
      break;
    case Request::SeatToMove:
      request.answer = game_->seat_to_move(*request.world);
      break;
    case Request::Save:
      game_->save(*request.saved);
      break;
    case Request::Load:
      game_->load(request.bytes);
      break;
    case Request::Events:
      game_->on_events(request.tick, request.events, request.certainty);
      break;
    case Request::Director:
      hooks_->director(*request.world);
      break;
    case Request::Permit:
      request.answer = hooks_->permit(*request.world, request.player, *request.command);
      break;
    case Request::PermitBytes:
      request.answer = hooks_->permit_bytes(*request.world, request.player, request.bytes, request.is_order);
      break;
    case Request::MayPlay:
      request.answer = (*may_play_)();
      break;
  }
  return true;
}

}  // namespace fixstep::detail::lockstep
