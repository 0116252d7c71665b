#include "fixstep/worker.hpp"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <iterator>
#include <mutex>
#include <thread>
#include <utility>

#include "base/tasks/triple_buffer.hpp"
#include "drivers/pacer.hpp"
#include "world/commands/validate.hpp"

namespace fixstep {
namespace {

using std::chrono::nanoseconds;

/// How often to look again at a clock that may not follow real time, or to retry a tick that did not step.
constexpr nanoseconds poll_interval = std::chrono::milliseconds(1);
constexpr nanoseconds longest_nap = std::chrono::seconds(1);

/// What the worker shows the renderer.
struct Report {
  Frame frame;
  detail::Pacer pacer;  ///< The renderer advances a copy, to get the interpolation fraction.
  uint32_t tick_rate = 0;
  uint64_t ticks_run = 0;
  std::vector<Event> events;
  std::vector<Receipt> receipts;
  std::exception_ptr failure;
};

/// What other threads ask of the worker.
struct Requests {
  std::vector<Command> commands;
  uint64_t tickets = 0;  ///< The last one given out.
  Fixed time_scale;
  bool paused = false;
  bool closed = false;
  bool urgent = false;  ///< Wake the worker now, without waiting for a tick.
};

/// Moves `fresh` to `out`, after what the renderer has not seen yet.
template <class T>
void hand_over(std::vector<T>& out, std::vector<T>* unseen, std::vector<T>& fresh) {
  out.clear();
  if (unseen) out.swap(*unseen);
  std::move(fresh.begin(), fresh.end(), std::back_inserter(out));
  fresh.clear();
}

Receipt carry_out(World& world, const Command& command, uint64_t ticket) {
  Receipt receipt{ticket, world.tick()};
  try {
    if (const auto* body = std::get_if<AddBody>(&command)) {
      receipt.body = world.add(body->body);
    } else if (const auto* joint = std::get_if<AddJoint>(&command)) {
      receipt.joint = world.add_joint(joint->joint);
    } else {
      world.apply(command);
    }
  } catch (const Error& error) {
    // An I/O error comes from a recorder, not from the command, so it does not belong in the receipt.
    if (error.code() == ErrorCode::Io) throw;
    receipt.error = error;
  }
  return receipt;
}

}  // namespace

class WorkerTicker::Worker {
 public:
  Worker(WorkerTicker& owner, WorkerOptions options)
      : owner_(owner),
        longest_wait_(options.pace.clock ? poll_interval : longest_nap),
        clock_(detail::or_steady(std::move(options.pace.clock))),
        keep_events_(options.keep_events),
        pacer_(options.pace, clock_()),
        interpolator_(std::in_place, owner.world(), options.origin),
        requests_{.time_scale = pacer_.time_scale, .paused = pacer_.paused},
        reports_(Report{interpolator_->frame(), pacer_, tick_rate()}) {}

  void start() {
    thread_ = std::thread([this] { run(); });
  }

  void stop() {
    if (std::this_thread::get_id() == worker_id_.load()) {
      throw Error(ErrorCode::InvalidState, "", "a worker cannot stop itself");
    }
    join();
  }

  void join() {
    request([](Requests& requests) { requests.closed = true; });
    if (thread_.joinable()) thread_.join();
  }

  template <class Change>
  void request(Change change) {
    const std::lock_guard lock(mutex_);
    change(requests_);
    requests_.urgent = true;
    woken_.notify_one();
  }

  uint64_t send(Command command) {
    detail::validate(command);
    const std::lock_guard lock(mutex_);
    if (requests_.closed) throw Error(ErrorCode::InvalidState, "", "the worker has ended");
    if (requests_.commands.size() >= limits::scheduled_commands) {
      throw Error(ErrorCode::LimitExceeded, "", "a million commands are waiting for the worker");
    }
    requests_.commands.push_back(std::move(command));
    if (requests_.paused || requests_.time_scale == 0) {
      requests_.urgent = true;
      woken_.notify_one();
    }
    return ++requests_.tickets;
  }

  uint64_t update() {
    const uint64_t before = reports_.front().ticks_run;
    fresh_ = reports_.take();
    const Report& report = reports_.front();
    if (fresh_ && report.failure) std::rethrow_exception(report.failure);
    detail::Pacer pacer = report.pacer;
    pacer.advance(clock_(), report.tick_rate);
    // The worker may see a pause late. Never let the fraction go back within one tick.
    fraction_ = report.ticks_run == before ? max(fraction_, pacer.fraction()) : pacer.fraction();
    return report.ticks_run - before;
  }

  [[nodiscard]] Fixed fraction() const { return fraction_; }
  [[nodiscard]] const Report& report() const { return reports_.front(); }
  [[nodiscard]] bool fresh() const { return fresh_; }

 private:
  [[nodiscard]] uint32_t tick_rate() const { return owner_.world().settings().tick_rate; }

  void run() {
    worker_id_ = std::this_thread::get_id();
    std::exception_ptr failure;
    try {
      while (take_turn()) {
      }
    } catch (...) {
      failure = std::current_exception();
      request([](Requests& requests) { requests.closed = true; });
    }
    pacer_.paused = true;
    publish(failure);
    interpolator_.reset();
    worker_id_ = std::thread::id{};
  }

  /// Waits for something to do and does it. Returns false once the worker is told to stop.
  bool take_turn() {
    const Fixed old_scale = pacer_.time_scale;
    const bool was_paused = pacer_.paused;
    const bool closed = await_requests();
    for (const Command& command : commands_) receipts_.push_back(carry_out(owner_.world(), command, ++tickets_done_));
    bool changed = !commands_.empty() || old_scale != pacer_.time_scale || was_paused != pacer_.paused;
    commands_.clear();
    if (closed) return false;
    stalled_ = false;
    if (pacer_.ready()) {
      stalled_ = !tick();
      changed = changed || !stalled_;
    }
    if (changed) publish();
    return true;
  }

  /// Sleeps until a tick is due or a request is urgent, and takes the requests. Returns whether to stop.
  bool await_requests() {
    pacer_.advance(clock_(), tick_rate());
    const nanoseconds nap = stalled_ ? poll_interval : pacer_.time_to_next(tick_rate()).value_or(longest_nap);
    std::unique_lock lock(mutex_);
    if (nap.count() > 0) woken_.wait_for(lock, std::min(nap, longest_wait_), [&] { return requests_.urgent; });
    commands_.swap(requests_.commands);
    requests_.urgent = false;
    const Requests seen = requests_;
    lock.unlock();
    pacer_.advance(clock_(), tick_rate());
    pacer_.time_scale = seen.time_scale;
    pacer_.paused = seen.paused;
    return seen.closed;
  }

  bool tick() {
    if (!owner_.run_tick()) return false;
    pacer_.consume();
    if (keep_events_) {
      const std::span<const Event> events = owner_.world().events();
      events_.insert(events_.end(), events.begin(), events.end());
    }
    return true;
  }

  void publish(const std::exception_ptr& failure = nullptr) {
    Report& report = reports_.back();
    report.frame = interpolator_->frame();
    report.pacer = pacer_;
    report.tick_rate = tick_rate();
    report.ticks_run = owner_.ticks_run();
    report.failure = failure;
    // A frame that the renderer skipped is of no more use, but its events and receipts are.
    Report* unseen = reports_.recall();
    hand_over(report.events, unseen ? &unseen->events : nullptr, events_);
    hand_over(report.receipts, unseen ? &unseen->receipts : nullptr, receipts_);
    reports_.publish();
  }

  WorkerTicker& owner_;
  const nanoseconds longest_wait_;
  const TickClock clock_;
  const bool keep_events_;

  // Used by the worker thread only.
  detail::Pacer pacer_;
  std::optional<Interpolator> interpolator_;
  std::vector<Command> commands_;
  std::vector<Event> events_;
  std::vector<Receipt> receipts_;
  uint64_t tickets_done_ = 0;
  bool stalled_ = false;

  // Shared.
  std::mutex mutex_;
  std::condition_variable woken_;
  Requests requests_;
  detail::TripleBuffer<Report> reports_;
  std::atomic<std::thread::id> worker_id_;

  // Used by the render thread only.
  Fixed fraction_;
  bool fresh_ = false;
  std::thread thread_;
};

WorkerTicker::WorkerTicker(World& world, WorkerOptions options, TickFunction tick)
    : TickProvider(world, std::move(tick)), worker_(std::make_unique<Worker>(*this, std::move(options))) {
  worker_->start();
}

WorkerTicker::~WorkerTicker() { worker_->join(); }

uint64_t WorkerTicker::update() { return worker_->update(); }

Fixed WorkerTicker::fraction() const { return worker_->fraction(); }

const Frame& WorkerTicker::frame() const { return worker_->report().frame; }

std::span<const Event> WorkerTicker::events() const {
  return worker_->fresh() ? worker_->report().events : std::span<const Event>{};
}

std::span<const Receipt> WorkerTicker::receipts() const {
  return worker_->fresh() ? worker_->report().receipts : std::span<const Receipt>{};
}

uint64_t WorkerTicker::send(Command command) { return worker_->send(std::move(command)); }

void WorkerTicker::set_paused(bool paused) {
  worker_->request([&](Requests& requests) { requests.paused = paused; });
}

void WorkerTicker::set_time_scale(Fixed scale) {
  detail::validate_time_scale(scale);
  worker_->request([&](Requests& requests) { requests.time_scale = scale; });
}

void WorkerTicker::stop() { worker_->stop(); }

}  // namespace fixstep
