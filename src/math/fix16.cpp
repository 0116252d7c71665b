#include "fixstep/fix16.hpp"

#include "fixstep/decimal.hpp"
#include "fixstep/error.hpp"

namespace fixstep {

Fixed from_fix16(std::int32_t value) {
  if (const std::optional<Fixed> result = try_from_fix16(value)) return *result;
  throw Error(ErrorCode::OutOfRange, "", "the fix16_t is fix16_overflow, the mark of a result that did not fit");
}

std::int32_t to_fix16(Fixed value) {
  if (const std::optional<std::int32_t> result = try_to_fix16(value)) return *result;
  throw Error(ErrorCode::OutOfRange, "", to_string(value) + " does not fit a fix16_t: its size must be below 32768");
}

}  // namespace fixstep
