#include "lockstep/token.hpp"

#include <random>

#include "io/json/json_write.hpp"

namespace fixstep::detail::lockstep {

std::string random_token() {
  std::random_device source;
  std::uniform_int_distribution<uint64_t> bits;
  const std::string first_half = json::hash_text(bits(source));
  return first_half + json::hash_text(bits(source));
}

bool same_token(const std::string& a, const std::string& b) {
  if (a.size() != b.size()) return false;
  int difference = 0;
  for (size_t at = 0; at < a.size(); ++at) difference |= a[at] ^ b[at];
  return difference == 0;
}

}  // namespace fixstep::detail::lockstep
