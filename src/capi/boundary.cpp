#include "capi/boundary.hpp"

#include <array>
#include <new>

namespace fixstep::detail::capi {
namespace {

/// Not in ErrorCode, since C++ callers pass references and cannot make this mistake.
constexpr auto null_pointer = static_cast<ErrorCode>(-1);
constexpr uint32_t largest_struct = 4096;

/// Of fixed size, so that running out of memory can be reported.
thread_local std::array<char, 4096> last_error{};

fxs_status status_of(ErrorCode code) {
  switch (code) {
    case ErrorCode::InvalidValue:
      return FXS_INVALID_VALUE;
    case ErrorCode::OutOfRange:
      return FXS_OUT_OF_RANGE;
    case ErrorCode::StaleHandle:
      return FXS_STALE_HANDLE;
    case ErrorCode::Duplicate:
      return FXS_DUPLICATE;
    case ErrorCode::LimitExceeded:
      return FXS_LIMIT_EXCEEDED;
    case ErrorCode::InvalidState:
      return FXS_INVALID_STATE;
    case ErrorCode::BadFile:
      return FXS_BAD_FILE;
    case ErrorCode::UnsupportedVersion:
      return FXS_UNSUPPORTED_VERSION;
    case ErrorCode::Io:
      return FXS_IO;
  }
  return code == null_pointer ? FXS_NULL_POINTER : FXS_INTERNAL;
}

}  // namespace

const char* last_error_text() { return last_error.data(); }

fxs_status note_failure(fxs_status status, std::string_view message) noexcept {
  size_t size = std::min(message.size(), last_error.size() - 1);
  const auto continues_character = [&] { return size < message.size() && (message[size] & 0xC0) == 0x80; };
  while (size > 0 && continues_character()) --size;
  std::memmove(last_error.data(), message.data(), size);  // The message may be the last one.
  last_error[size] = '\0';
  return status;
}

fxs_status run_guarded(void (*call)(const void*), const void* context) noexcept {
  try {
    call(context);
    return FXS_OK;
  } catch (const Error& error) {
    return note_failure(status_of(error.code()), error.what());
  } catch (const GameFailure& failure) {
    return note_failure(FXS_GAME_FAILED, failure.what());
  } catch (const std::bad_alloc&) {
    return note_failure(FXS_OUT_OF_MEMORY, "out of memory");
  } catch (const std::length_error&) {
    return note_failure(FXS_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return note_failure(FXS_INTERNAL, error.what());
  } catch (...) {
    return note_failure(FXS_INTERNAL, "an unknown exception");
  }
}

void refuse(ErrorCode code, const char* field, const char* cause) { throw Error(code, field, cause); }
void refuse_null(const char* field) { refuse(null_pointer, field, "is null"); }

std::string item_name(const char* list, size_t number) { return list + ("[" + std::to_string(number)) + "]"; }

bool all_zero(const void* bytes, size_t size) {
  const auto* first = static_cast<const uint8_t*>(bytes);
  return std::all_of(first, first + size, [](uint8_t byte) { return byte == 0; });
}

uint32_t checked_size(uint32_t size, const char* field) {
  if (size == 0 || size % 8 != 0 || size > largest_struct)
    throw Error(ErrorCode::InvalidValue, field, "must be the struct's sizeof, not " + std::to_string(size));
  return size;
}

uint32_t size_of_input(const void* input, const char* field) {
  if (input == nullptr) refuse_null(field);
  uint32_t size = 0;
  std::memcpy(&size, input, sizeof size);
  return checked_size(size, "size");
}

void copy_between_versions(void* target, size_t target_size, const void* source, size_t source_size) {
  const size_t shared = std::min(target_size, source_size);
  std::memcpy(target, source, shared);
  std::memset(static_cast<char*>(target) + shared, 0, target_size - shared);
}

void read_input(void* target, size_t target_size, const void* input, const char* field) {
  const size_t size = size_of_input(input, field);
  if (size > target_size && !all_zero(static_cast<const char*>(input) + target_size, size - target_size))
    refuse(ErrorCode::UnsupportedVersion, field, "sets a field that is newer than this library");
  copy_between_versions(target, target_size, input, size);
}

const void* input_item(const void* first, size_t number, const char* field) {
  const uint32_t stride = size_of_input(first, field);
  const void* item = static_cast<const char*>(first) + number * stride;
  if (size_of_input(item, field) != stride) refuse(ErrorCode::InvalidValue, "size", "differs from the first item's");
  return item;
}

}  // namespace fixstep::detail::capi
