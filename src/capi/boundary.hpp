#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <string>
#include <string_view>

#include "fixstep/error.hpp"

#if defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility push(default)
#include "fixstep/fixstep.h"
#pragma GCC visibility pop
#else
#include "fixstep/fixstep.h"
#endif

// What every C function shares: turning exceptions into statuses, and checking and copying the caller's memory.
namespace fixstep::detail::capi {

/// From fxs_answer_failure. It is no Error, which a permit or a joining session would take for a refusal.
struct GameFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// This thread's.
const char* last_error_text();
/// Returns the status.
fxs_status note_failure(fxs_status status, std::string_view message) noexcept;

fxs_status run_guarded(void (*call)(const void*), const void* context) noexcept;

/// Runs a call's body. All calls share one `try`, which keeps WebAssembly small.
template <class Call>
fxs_status guarded(const Call& call) noexcept {
  return run_guarded([](const void* context) { (*static_cast<const Call*>(context))(); }, &call);
}

[[noreturn]] void refuse(ErrorCode code, const char* field, const char* cause);
[[noreturn]] void refuse_null(const char* field);
/// Such as "bodies[3]".
std::string item_name(const char* list, size_t number);

template <class T>
T& required(T* pointer, const char* field) {
  if (pointer == nullptr) refuse_null(field);
  return *pointer;
}

template <class T>
std::span<T> items(T* first, size_t count, const char* field) {
  if (first == nullptr && count != 0) refuse_null(field);
  return {first, count};
}

inline std::span<const uint8_t> bytes_in(const void* bytes, size_t size, const char* field = "bytes") {
  return items(static_cast<const uint8_t*>(bytes), size, field);
}

inline std::string_view text_in(const void* bytes, size_t size) {
  return {items(static_cast<const char*>(bytes), size, "bytes").data(), size};
}

bool all_zero(const void* bytes, size_t size);
/// Throws Error unless a struct of some version could have this size.
uint32_t checked_size(uint32_t size, const char* field);
/// The `size` that a caller's struct begins with.
uint32_t size_of_input(const void* input, const char* field);
/// Copies what two versions of a struct share, and fills the rest of the target with zeros.
void copy_between_versions(void* target, size_t target_size, const void* source, size_t source_size);
void read_input(void* target, size_t target_size, const void* input, const char* field);

/// A caller's struct, of any version, as this library's.
template <class T>
T read_input(const T* input, const char* field) {
  T value;
  read_input(&value, sizeof value, input, field);
  return value;
}

/// An item of an array of structs that begin with their `size`.
const void* input_item(const void* first, size_t number, const char* field);

template <class T>
const T* input_at(const T* first, size_t number, const char* field) {
  return static_cast<const T*>(input_item(first, number, field));
}

/// A caller's array of structs of any version.
template <class T>
class Output {
 public:
  Output(T* first, uint32_t size, size_t capacity = 1)
      : first_(reinterpret_cast<char*>(items(first, capacity, "out").data())),
        size_(capacity == 0 ? 0 : checked_size(size, "out_size")),
        capacity_(capacity) {}

  [[nodiscard]] size_t capacity() const { return capacity_; }
  /// The caller's sizeof.
  [[nodiscard]] uint32_t item_size() const { return size_; }
  void write(const T& value, size_t number = 0) const {
    if (size_ == sizeof value) {
      std::memcpy(first_ + number * size_, &value, sizeof value);
    } else {
      copy_between_versions(first_ + number * size_, size_, &value, sizeof value);
    }
  }
  /// Writes as many as there is room for, and returns how many there were.
  template <class Values, class Convert>
  uint32_t fill(const Values& values, Convert convert) const {
    for (size_t i = 0; i < std::min(values.size(), capacity_); ++i) write(convert(values[i]), i);
    return static_cast<uint32_t>(values.size());
  }

 private:
  char* first_;
  uint32_t size_;
  size_t capacity_;
};

/// Writes a struct that begins with its `size`, which stays the caller's.
template <class T>
void write_sized(T* out, T value, const char* field = "out") {
  value.size = size_of_input(out, field);
  copy_between_versions(out, value.size, &value, sizeof value);
}

/// The two arguments through which a call lends bytes.
class ByteOutput {
 public:
  ByteOutput(const void** bytes, size_t* size) : bytes_(required(bytes, "bytes")), size_(required(size, "size")) {}

  template <class Bytes>
  void lend(const Bytes& lent) const {
    bytes_ = lent.data();
    size_ = lent.size();
  }

 private:
  const void*& bytes_;
  size_t& size_;
};

}  // namespace fixstep::detail::capi
