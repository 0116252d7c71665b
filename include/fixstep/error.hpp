#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace fixstep {

enum class ErrorCode {
  InvalidValue,
  OutOfRange,
  StaleHandle,
  Duplicate,
  LimitExceeded,
  InvalidState,
  BadFile,
  UnsupportedVersion,
  Io
};

/// What the library throws for bad input. `what()` reads "field: cause", or just the cause.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, std::string field, const std::string& cause)
      : std::runtime_error(field.empty() ? cause : field + ": " + cause),
        code_(code),
        field_(std::move(field)),
        cause_(cause) {}

  ErrorCode code() const noexcept { return code_; }
  /// The path of the value at fault, such as "shapes[1].radius". May be empty.
  const std::string& field() const noexcept { return field_; }
  const std::string& cause() const noexcept { return cause_; }

 private:
  ErrorCode code_;
  std::string field_;
  std::string cause_;
};

}  // namespace fixstep
