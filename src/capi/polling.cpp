#include "capi/polling.hpp"

#include "capi/commands.hpp"
#include "capi/field_writers.hpp"
#include "capi/lockstep_values.hpp"

namespace fixstep::detail::capi {

using lockstep::Request;

namespace {

constexpr bool same_bit(uint32_t c, uint32_t cpp) { return c == cpp; }
static_assert(same_bit(FXS_REQUEST_BEFORE_STEP, Request::BeforeStep) && same_bit(FXS_REQUEST_EVENTS, Request::Events) &&
              same_bit(FXS_REQUEST_MAY_PLAY, Request::MayPlay));

constexpr uint32_t any_request = Request::game_kinds | Request::host_kinds;

}  // namespace

PolledObject::PolledObject(const Kind& own_kind, fxs_world own_world)
    : Attachment(own_kind, find_object<WorldObject>(own_world)), world_handle_(own_world) {}

std::unique_ptr<lockstep::GameLink> PolledObject::make_link(uint32_t skip, uint32_t ask) {
  if ((skip & ~Request::game_kinds) != 0)
    refuse(ErrorCode::InvalidValue, "skip", "has a bit that is not one of the game's requests");
  if ((ask & ~Request::host_kinds) != 0)
    refuse(ErrorCode::InvalidValue, "ask", "has a bit that is not one of the host's own requests");
  auto link = std::make_unique<lockstep::GameLink>((Request::game_kinds & ~skip) | ask);
  link_ = link.get();
  return link;
}

fxs_request PolledObject::poll() {
  loans.clear();
  if (task_) link_->resume(std::exchange(failure_, {}));
  while (link_->pending() == nullptr) {
    if (task_) std::exchange(task_, std::nullopt)->get();
    if (!std::exchange(started_, false) && !has_backlog())
      return {.world = world_handle_, .tick = world.tick(), .taken = taken_};
    task_ = work();
    task_->start();
  }
  try {
    return describe(*link_->pending());
  } catch (...) {
    failure_ = std::current_exception();  // The game never saw the request, so it must not pass as served.
    throw;
  }
}

void PolledObject::stop() noexcept {
  while (task_ && link_->pending() != nullptr) link_->resume(std::make_exception_ptr(GameFailure{"it was destroyed"}));
  task_.reset();
}

Request& PolledObject::request(uint32_t kinds, const char* call) const {
  Request* pending = link_->pending();
  if (pending == nullptr) refuse(ErrorCode::InvalidState, call, "there is no request to serve");
  if ((pending->kind & kinds) == 0) refuse(ErrorCode::InvalidState, call, "is not for this kind of request");
  return *pending;
}

void PolledObject::fail(std::exception_ptr failure) {
  request(any_request, "answer");
  failure_ = std::move(failure);
}

bool PolledObject::in_mid_tick() const {
  constexpr uint32_t between_ticks = Request::Events | Request::MayPlay | Request::IsAtRest | Request::SeatToMove;
  return link_->pending() != nullptr && (link_->pending()->kind & between_ticks) == 0;
}

void PolledObject::require_idle() const {
  if (busy()) refuse(ErrorCode::InvalidState, kind_of_object->name, "is at work: poll it until there is no request");
}

fxs_request PolledObject::describe(const Request& request) {
  fxs_request out{.kind = request.kind,
                  .player = request.player,
                  .world = world_handle_,
                  .tick = request.kind == Request::Events ? request.tick : world.tick(),
                  .bytes = request.bytes.data(),
                  .byte_count = static_cast<uint32_t>(request.bytes.size()),
                  .event_count = static_cast<uint32_t>(request.events.size()),
                  .certainty = static_cast<uint32_t>(request.certainty),
                  .is_order = request.is_order};
  if (request.inputs != nullptr) describe_inputs(*request.inputs, out);
  return out;
}

void PolledObject::describe_inputs(const TickInputs& inputs, fxs_request& out) {
  orders_.clear();
  for (const auto& order : inputs.host_orders) orders_.push_back(bytes_to_c(order));
  for (const PlayerInput& input : inputs.players) {
    for (const auto& order : input.orders) orders_.push_back(bytes_to_c(order));
  }
  seats_.clear();
  const fxs_bytes* next_order = orders_.data() + inputs.host_orders.size();
  for (const PlayerInput& input : inputs.players) {
    const uint32_t seat = count_of(seats_);
    seats_.push_back({.bytes = input.bytes.data(),
                      .orders = std::exchange(next_order, next_order + input.orders.size()),
                      .byte_count = count_of(input.bytes),
                      .order_count = count_of(input.orders),
                      .command_count = count_of(input.commands),
                      .present = inputs.is_present(seat),
                      .filled_in = inputs.is_filled_in(seat),
                      .guess = inputs.is_guess(seat)});
  }
  out.players = seats_.data();
  out.player_count = count_of(seats_);
  out.host_orders = orders_.data();
  out.host_order_count = count_of(inputs.host_orders);
}

}  // namespace fixstep::detail::capi

using namespace fixstep;
using namespace fixstep::detail::capi;

fxs_status fxs_poll(uint64_t object, fxs_request* out, uint32_t out_size) {
  return with_object<PolledObject>(object, [&](PolledObject& own) {
    const Output output{out, out_size};
    output.write({});  // So that a loop which looks only at the kind ends after an error too.
    output.write(own.poll());
  });
}

fxs_status fxs_request_events(uint64_t object, uint32_t event_size, const fxs_event** events, uint32_t* count) {
  return with_object<PolledObject>(object, [&](PolledObject& own) {
    const ListOutput output{event_size, "event_size", events, count};
    output.lend(own.request(Request::Events, "events").events, own.lent_events, as_c);
  });
}

fxs_status fxs_request_commands(uint64_t object, uint32_t player, uint32_t command_size, const fxs_command** commands,
                                uint32_t* count) {
  return with_object<PolledObject>(object, [&](PolledObject& own) {
    const ListOutput output{command_size, "command_size", commands, count};
    const Request& request = own.request(Request::BeforeStep | Request::Permit, "commands");
    if (request.inputs != nullptr ? player >= request.inputs->players.size() : player != request.player)
      refuse(ErrorCode::OutOfRange, "player", "has no part in this request");
    const std::span<const Command> given =
        request.inputs != nullptr ? std::span{request.inputs->players[player].commands} : std::span{request.command, 1};
    output.lend(given, own.loans, [&](const Command& command) { return to_c(command, own.loans, command_size); });
  });
}

fxs_status fxs_answer(uint64_t object, uint32_t value) {
  return with_object<PolledObject>(object, [&](PolledObject& own) {
    constexpr uint32_t questions =
        Request::IsAtRest | Request::SeatToMove | Request::Permit | Request::PermitBytes | Request::MayPlay;
    own.request(questions, "value").answer = value;
  });
}

fxs_status fxs_answer_bytes(uint64_t object, const void* bytes, size_t size) {
  return with_object<PolledObject>(object, [&](PolledObject& own) {
    const std::span<const uint8_t> given = bytes_in(bytes, size);
    std::vector<uint8_t>& saved = *own.request(Request::Save, "bytes").saved;
    saved.insert(saved.end(), given.begin(), given.end());
  });
}

fxs_status fxs_answer_command(uint64_t object, const fxs_command* command) {
  return with_object<PolledObject>(object, [&](PolledObject& own) {
    own.request(Request::ReactToStep, "command").reactions->push_back(read_command(command, own.world));
  });
}

fxs_status fxs_answer_failure(uint64_t object, const char* reason) {
  return with_object<PolledObject>(
      object, [&](PolledObject& own) { own.fail(std::make_exception_ptr(GameFailure{&required(reason, "reason")})); });
}

fxs_status fxs_answer_refusal(uint64_t object, const char* reason) {
  return with_object<PolledObject>(object, [&](PolledObject& own) {
    own.fail(std::make_exception_ptr(Error{ErrorCode::InvalidValue, "", &required(reason, "reason")}));
  });
}
