#pragma once

#include <string>

// A token is the secret that claims a seat.
namespace fixstep::detail::lockstep {

/// 128 bits from std::random_device, as hex digits.
std::string random_token();

/// Compares in constant time, so that timing does not reveal how much of a guess was right.
bool same_token(const std::string& a, const std::string& b);

}  // namespace fixstep::detail::lockstep
