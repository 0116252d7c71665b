#pragma once

#include <coroutine>
#include <exception>
#include <optional>
#include <utility>

// The code that calls the game is made of coroutines, so that it can stop at each call until a C caller has answered.
// A task runs when it is awaited, and its caller suspends only if it has not ended by then. GameLink resumes such a
// chain from a loop: symmetric transfer needs tail calls, which WebAssembly and unoptimized GCC builds lack.
//
// GCC 12 destroys some temporaries of a co_await expression twice. Give such an expression only named objects and
// trivial values, and keep it out of `&&`, `||` and `?:`.
namespace fixstep::detail::lockstep {

/// What the promises of all tasks share.
struct TaskState {
  std::coroutine_handle<> handle;
  TaskState* caller = nullptr;  ///< The task that is suspended until this one ends.
  std::exception_ptr failure;
  bool started = false;

  [[nodiscard]] std::suspend_always initial_suspend() const noexcept { return {}; }
  [[nodiscard]] std::suspend_always final_suspend() const noexcept { return {}; }
  void unhandled_exception() noexcept { failure = std::current_exception(); }
};

template <class T>
struct TaskResult : TaskState {
  std::optional<T> value;
  void return_value(T result) { value.emplace(std::move(result)); }
};

template <>
struct TaskResult<void> : TaskState {
  void return_void() const {}
};

template <class T = void>
class [[nodiscard]] Task {
 public:
  struct promise_type : TaskResult<T> {
    Task get_return_object() {
      this->handle = std::coroutine_handle<promise_type>::from_promise(*this);
      return Task{this};
    }
  };

  /// A task with nothing to do, which costs no coroutine frame.
  Task() { static_assert(std::is_void_v<T>); }
  Task(Task&& other) noexcept : promise_(std::exchange(other.promise_, nullptr)) {}
  Task& operator=(Task&& other) noexcept {
    std::swap(promise_, other.promise_);
    return *this;
  }
  ~Task() {
    if (promise_ != nullptr) std::coroutine_handle<promise_type>::from_promise(*promise_).destroy();
  }

  /// Runs it until it ends or waits for an answer, unless it has started already.
  void start() {
    if (promise_ != nullptr && !std::exchange(promise_->started, true)) promise_->handle.resume();
  }
  /// The result of a task that has ended, or that runs to its end now. Throws what the task threw.
  T get() {
    start();
    if (promise_ != nullptr && promise_->failure) std::rethrow_exception(promise_->failure);
    if constexpr (!std::is_void_v<T>) return std::move(*promise_->value);
  }

  [[nodiscard]] bool await_ready() {
    start();
    return promise_ == nullptr || promise_->handle.done();
  }
  template <class Promise>
  void await_suspend(std::coroutine_handle<Promise> caller) noexcept {
    promise_->caller = &caller.promise();
  }
  T await_resume() { return get(); }

 private:
  explicit Task(promise_type* promise) : promise_(promise) {}

  promise_type* promise_ = nullptr;
};

}  // namespace fixstep::detail::lockstep
