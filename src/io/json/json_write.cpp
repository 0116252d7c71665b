#include "io/json/json_write.hpp"

#include <utility>

#include "fixstep/decimal.hpp"
#include "io/json/json_document.hpp"
#include "io/json/json_forms.hpp"
#include "io/json/json_surfaces.hpp"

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

Writer& Writer::any(ConstRef content) {
  const Form form = content.layout.form;
  if (content.layout.scalar()) return scalar(content);
  if (form == Form::Text) return text(content.as<std::string>());
  if (form == Form::Handle) return handle(content);
  if (form == Form::Optional) return content.count() == 0 ? null() : any(content.item(0));
  if (form != Form::Record && form != Form::Variant && form != Form::Shared) return items(content);
  open('{').members_of(content);
  return close('}');
}

Writer& Writer::scalar(ConstRef content) {
  const Form form = content.layout.form;
  const int64_t number = content.integer();
  if (form == Form::Flag) return raw(number != 0 ? "true" : "false");
  if (form == Form::Signed) return raw(std::to_string(number));
  if (form == Form::Unsigned) return raw(std::to_string(static_cast<uint64_t>(number)));
  if (form == Form::Choice) {
    const std::span<const std::string_view> names = content.layout.names;
    if (static_cast<uint64_t>(number) < names.size()) return text(names[static_cast<size_t>(number)]);
    throw Error(ErrorCode::InvalidValue, "", std::to_string(number) + " is none of the choices");
  }
  std::array<char, max_fixed_chars> digits{};
  const char* end = to_chars(digits.data(), digits.data() + digits.size(), content.as<Fixed>()).ptr;
  return raw({digits.data(), static_cast<size_t>(end - digits.data())});
}

Writer& Writer::handle(ConstRef content) {
  const bool no_generation = content.item(1).integer() == 0;
  if (no_generation && content.is<ParticleId>()) return scalar(content.item(0));
  if (no_generation && content.item(0).integer() == 0) return null();
  const std::string name = name_of(content);
  return name.empty() ? items(content) : text(name);
}

Writer& Writer::items(ConstRef content) {
  open('[');
  for (size_t at = 0, count = content.count(); at < count; ++at) any(content.item(at));
  return close(']');
}

void Writer::members_of(ConstRef content) {
  const Layout& layout = content.layout;
  if (layout.form == Form::Variant) {
    member(tag_key(layout), layout.names[content.count()]);
    return members_of(content.held());
  }
  if (layout.form == Form::Shared && surfaces_ != nullptr)
    return void(member("use", hash_text(surfaces_->name(load_surface(content)))));
  if (content.is<Mesh>()) return write_mesh(*this, content.as<Mesh>());
  if (content.is<Heightmap>()) return write_heightmap(*this, content.as<Heightmap>());
  for (size_t place = 0; place < layout.members.size(); ++place) {
    const Layout::Member& field = layout.members[place];
    const ConstRef part = content.member(field);
    // Release 1.0 wrote its plain fields even at their defaults, and its files keep their bytes.
    const bool always = field.required || (place < layout.original_fields && part.layout.form != Form::Optional);
    if (field.inlined) {
      members_of(part);
    } else if (always || !has_default_value(content, field)) {
      key(field.name).any(part);
    }
  }
}

std::string Writer::name_of(ConstRef id) const {
  if (names_ == nullptr) return {};
  if (id.is<BodyId>() && names_->contains(id.as<BodyId>())) return std::string(names_->name(id.as<BodyId>()));
  if (id.is<JointId>() && names_->contains(id.as<JointId>())) return names_->definition(id.as<JointId>()).name;
  return {};
}

}  // namespace fixstep::detail::json
