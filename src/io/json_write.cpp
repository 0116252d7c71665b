#include "io/json_write.hpp"

#include <utility>

#include "fixstep/decimal.hpp"
#include "io/json_document.hpp"

namespace fixstep::detail::json {

std::string hash_text(uint64_t hash) {
  std::string text(16, '0');
  for (auto digit = text.rbegin(); digit != text.rend(); ++digit, hash >>= 4) *digit = "0123456789abcdef"[hash & 15];
  return text;
}

Writer& Writer::close(char bracket) {
  out_ += bracket;
  after_value_ = true;
  return *this;
}

Writer& Writer::key(std::string_view name) {
  text(name);
  out_ += ':';
  after_value_ = false;
  return *this;
}

Writer& Writer::raw(std::string_view text) {
  if (after_value_) out_ += ',';
  out_ += text;
  after_value_ = text != "{" && text != "[";
  return *this;
}

std::string Writer::take() { return std::exchange(out_, {}); }

Writer& Writer::text(std::string_view content) { return raw(quote(content)); }

Writer& Writer::number(Fixed content) {
  std::array<char, max_fixed_chars> digits{};
  const char* end = to_chars(digits.data(), digits.data() + digits.size(), content).ptr;
  return raw({digits.data(), static_cast<size_t>(end - digits.data())});
}

std::string Writer::name_of(BodyId body) const {
  return std::string(names_ != nullptr && names_->contains(body) ? names_->name(body) : "");
}

std::string Writer::name_of(JointId joint) const {
  return names_ != nullptr && names_->contains(joint) ? names_->definition(joint).name : "";
}

template void Writer::members(const Command&);
template void Writer::members(const BodyDef&);
template void Writer::members(const JointDef&);
template void Writer::members(const WorldSettings&);

}  // namespace fixstep::detail::json
