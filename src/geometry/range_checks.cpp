#include "geometry/range_checks.hpp"

#include "fixstep/decimal.hpp"

namespace fixstep::detail {
namespace {

[[noreturn]] void refuse(ErrorCode code, std::string_view field, const std::string& value, const std::string& low,
                         const std::string& high) {
  throw Error(code, std::string(field), "must be from " + low + " to " + high + ", not " + value);
}

}  // namespace

void refuse_range(std::string_view field, Fixed value, Fixed low, Fixed high) {
  refuse(ErrorCode::OutOfRange, field, to_string(value), to_string(low), to_string(high));
}

void require_count(std::string_view field, size_t count, size_t low, size_t high) {
  if (count >= low && count <= high) return;
  refuse(count > high ? ErrorCode::LimitExceeded : ErrorCode::OutOfRange, field, std::to_string(count),
         std::to_string(low), std::to_string(high));
}

}  // namespace fixstep::detail
