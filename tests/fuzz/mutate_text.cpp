#include <algorithm>

#include "fuzz/fuzz.hpp"
#include "io/binary/base64.hpp"
#include "io/files/zstd_stream.hpp"
#include "io/json/json_document.hpp"
#include "io/json/json_write.hpp"

// Changes to scenes and replays: the JSON is parsed, and written again with one value changed.
namespace fixstep::fuzz {
namespace {

using detail::json::Kind;
using detail::json::Value;

constexpr auto telling_numbers = std::to_array<std::string_view>(
    {"0",   "1",   "2",    "3",   "-1",   "0.5", "-0.5", "7",   "64",  "1e-3", "1e-4", "2.4e-10",    "3.1415926536",
     "100", "1e3", "-1e4", "1e4", "-1e5", "1e5", "-1e7", "1e7", "1e8", "2e9",  "-2e9", "2147483647", "4294967295"});

void list_values(Value value, std::vector<Value>& all) {
  all.push_back(value);
  if (value.kind() < Kind::Array) return;
  for (const Value each : value) list_values(value.kind() == Kind::Object ? each.value() : each, all);
}

class JsonEditor {
 public:
  JsonEditor(const std::string& text, Random& random) : random_(random) {
    list_values(document_.parse(text), values_);
    countdown_ = pick(random, values_.size());
  }

  std::string edited() && { return write(values_[0]); }

 private:
  std::string write(Value value) {
    const bool chosen = countdown_-- == 0;
    if (chosen && one_in(random_, 12)) return write(any_value());
    if (value.kind() >= Kind::Array) return write_container(value, chosen);
    if (chosen) return replacement(value);
    return value.kind() == Kind::String ? detail::json::quote(value.text()) : std::string(value.text());
  }

  std::string write_container(Value value, bool chosen) {
    const bool keyed = value.kind() == Kind::Object;
    std::vector<std::string> items;
    for (const Value each : value) {
      items.push_back(keyed ? detail::json::quote(each.text()) + ":" + write(each.value()) : write(each));
    }
    if (chosen && !items.empty() && one_in(random_, 3)) {
      items.erase(items.begin() + static_cast<ptrdiff_t>(pick(random_, items.size())));
    } else if (chosen && keyed) {
      items.push_back(another_key(value));
    } else if (chosen && !items.empty()) {
      items.push_back(std::string(items[pick(random_, items.size())]));
    }
    std::string text;
    for (const std::string& item : items) text += (text.empty() ? "" : ",") + item;
    return keyed ? "{" + text + "}" : "[" + text + "]";
  }

  std::string replacement(Value value) {
    if (value.kind() == Kind::Number) return std::string(telling_numbers[pick(random_, telling_numbers.size())]);
    if (value.kind() != Kind::String) return value.text() == "true" ? "false" : "true";
    Value other = any_value();
    while (other.kind() != Kind::String) other = any_value();
    return detail::json::quote(other.text());
  }

  Value any_value() { return values_[pick(random_, values_.size())]; }

  /// A key of the record that the object is most like.
  std::string another_key(Value object) {
    BodyDef body;
    JointDef joint;
    WorldSettings world;
    Shape shape;
    ParticleSettings system;
    ParticleDef particle;
    using detail::ref_to;
    const std::array records{ref_to(body),  ref_to(joint),  ref_to(world),
                             ref_to(shape), ref_to(system), ref_to(particle)};
    const auto likeness = [&](const detail::Ref& record) {
      const auto fields = record.layout.members;
      return std::count_if(fields.begin(), fields.end(),
                           [&](const auto& f) { return object.find(f.name).has_value(); });
    };
    const detail::Ref record = *std::max_element(
        records.begin(), records.end(), [&](const auto& a, const auto& b) { return likeness(a) < likeness(b); });
    const detail::Layout::Member& field = record.layout.members[pick(random_, record.layout.members.size())];
    mutate_value(record.member(field), random_);
    return detail::json::Writer{}.key(field.name).any(record.member(field)).take();
  }

  Random& random_;
  detail::json::Document document_{"input"};
  std::vector<Value> values_;
  size_t countdown_ = 0;  ///< Of values, until the one to change.
};

/// False if the line holds no snapshot.
bool mutate_snapshot_in(std::string& line, Random& random) {
  constexpr std::string_view key = R"("snapshot":")";
  const size_t found = line.find(key);
  if (found == std::string::npos) return false;
  const size_t start = found + key.size();
  const size_t length = line.find('"', start) - start;
  const std::optional<Bytes> snapshot = detail::from_base64(std::string_view(line).substr(start, length));
  if (snapshot) line.replace(start, length, detail::to_base64(mutate_snapshot(*snapshot, random)));
  return snapshot.has_value();
}

}  // namespace

Bytes mutate_scene(const Bytes& input, Random& random) { return bytes_of(JsonEditor{text_of(input), random}.edited()); }

Bytes compressed(std::string_view text) {
  detail::ZstdWriter writer{0, 0};
  std::string packed;
  while (!text.empty()) {
    const size_t size = std::min(text.find('\n'), text.size() - 1) + 1;
    packed += writer.compress(text.substr(0, size), size == text.size());
    text.remove_prefix(size);
  }
  return bytes_of(packed);
}

Bytes mutate_replay(const Bytes& input, Random& random) {
  std::string text = text_of(input);
  if (detail::starts_as_zstd(text)) {
    if (one_in(random, 3)) return bytes_of(text.substr(0, pick(random, text.size())));
    return mutate_bytes(input);
  }
  if (one_in(random, 30)) return compressed(text);
  // Longer lines hold more, and so are picked more often. Snapshots have a target of their own.
  const size_t first = one_in(random, 6) ? 0 : text.find('\n') + 1;
  const size_t inside = first + pick(random, text.size() - first + 1);
  const size_t start = inside == 0 ? 0 : text.rfind('\n', inside - 1) + 1;
  const size_t length = std::min(text.find('\n', inside), text.size()) - start;
  std::string line = text.substr(start, length);
  if (one_in(random, 20)) {
    line = one_in(random, 2) ? "" : line + "\n" + line;
  } else if (one_in(random, 2) || !mutate_snapshot_in(line, random)) {
    line = JsonEditor{line, random}.edited();
  }
  return bytes_of(text.replace(start, length, line));
}

}  // namespace fixstep::fuzz
