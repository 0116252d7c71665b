#pragma once

#include "capi/loans.hpp"
#include "capi/objects.hpp"
#include "lockstep/game_link.hpp"

namespace fixstep::detail::capi {

/// An object whose work stops at each request to the game, for fxs_poll. Its Kind must have this one as its family.
class PolledObject : public Attachment {
 public:
  static constexpr Kind kind{"session, host, sync test or match player"};
  PolledObject(const Kind& own_kind, fxs_world own_world);

  fxs_request poll();
  /// The request that is being served, if it is of one of these kinds. Otherwise throws Error, naming the `call`.
  lockstep::Request& request(uint32_t kinds, const char* call) const;
  void fail(std::exception_ptr failure);
  [[nodiscard]] bool busy() const { return started_ || task_; }
  /// Whether it is serving a request that comes between a tick's first change and its last.
  [[nodiscard]] bool in_mid_tick() const;
  /// Throws Error while it is busy.
  void require_idle() const;
  /// Has the next poll begin `work`.
  void start() { started_ = true; }

  /// What the present request has lent, besides its own members.
  Loans loans;
  std::vector<uint64_t> lent_events;

 protected:
  /// For the object that asks the game, which must own it for as long as there is work.
  std::unique_ptr<lockstep::GameLink> make_link(uint32_t skip, uint32_t ask = 0);
  virtual lockstep::Task<> work() = 0;
  /// Whether there is `work` that no call has started.
  [[nodiscard]] virtual bool has_backlog() const { return false; }
  /// Fails every request, which leaves the world at a whole tick. Each destructor must call it first, with the lock.
  void stop() noexcept;

  bool taken_ = false;

 private:
  fxs_request describe(const lockstep::Request& request);
  void describe_inputs(const TickInputs& inputs, fxs_request& out);

  fxs_world world_handle_;
  lockstep::GameLink* link_ = nullptr;
  std::optional<lockstep::Task<>> task_;
  bool started_ = false;
  std::exception_ptr failure_;
  std::vector<fxs_seat_input> seats_;
  std::vector<fxs_bytes> orders_;
};

/// `guarded`, with an object found and its world locked.
template <class T, class Call>
fxs_status with_object(uint64_t handle, const Call& call) noexcept {
  return guarded([&] { call(*Writing<T>{handle}); });
}

}  // namespace fixstep::detail::capi
