#include "fixstep/snapshot.hpp"
#include "fuzz/fuzz.hpp"
#include "io/binary/codec.hpp"
#include "io/snapshot/snapshot_state.hpp"
#include "lockstep/protocol.hpp"

// Changes to binary inputs: they are decoded, changed in one place and encoded again.
namespace fixstep::fuzz {
namespace {

using detail::Form;
using detail::Layout;
using detail::Ref;

constexpr size_t frame_head = 24;
constexpr size_t frame_tail = 8;

uint64_t other_number(const Layout& layout, uint64_t old, Random& random) {
  static constexpr auto edges = std::to_array<Fixed>(
      {1, 3, limits::min_size, limits::min_mass, limits::friction, limits::damping, limits::spin, limits::max_size,
       2 * limits::speed, limits::coordinate, limits::max_mass, limits::force, Fixed::max()});
  const size_t bits = 8 * layout.size;
  switch (pick(random, 8)) {
    case 0:
      return old + pick(random, 5) - 2;
    case 1:
      return old ^ uint64_t { 1 } << pick(random, bits);
    case 2:
      return 0 - old;
    case 3:
      return one_in(random, 2) ? old << pick(random, 20) : static_cast<uint64_t>(static_cast<int64_t>(old) >> 3);
    case 4:
      return (uint64_t{1} << (bits - pick(random, 3)) % 64) - pick(random, 3);
    case 5:
      return 0;
    default:
      if (layout.form != Form::Number && (layout.size < 8 || one_in(random, 2))) return pick(random, 16);
      return static_cast<uint64_t>(edges[pick(random, edges.size())].raw() * (one_in(random, 3) ? -1 : 1));
  }
}

void mutate_scalar(Ref value, Random& random) {
  const Layout& layout = value.layout;
  const auto old = static_cast<uint64_t>(value.integer());
  const uint64_t number = layout.form == Form::Flag     ? old ^ 1
                          : layout.form == Form::Choice ? pick(random, layout.names.size())
                                                        : other_number(layout, old, random);
  // Fixed has no such value.
  if (layout.form != Form::Number || number != uint64_t{1} << 63)
    store_integer(layout, value.address, static_cast<int64_t>(number));
}

/// Drops, repeats, swaps or adds an item. The codec does the copying.
void reshape_list(Ref list, Random& random) {
  std::vector<Bytes> items;
  for (size_t at = 0; at < list.count(); ++at) {
    detail::ByteWriter out;
    write_value(out, list.item(at));
    items.push_back(std::move(out).finish());
  }
  const size_t choice = items.empty() ? 3 : pick(random, 4);
  const size_t at = pick(random, std::max<size_t>(items.size(), 1));
  if (choice == 0) items.erase(items.begin() + static_cast<ptrdiff_t>(at));
  if (choice == 1) items.push_back(Bytes{items[at]});
  if (choice == 2) items[at].swap(items.back());
  list.reset(items.size() + (choice == 3 ? 1 : 0));
  for (size_t place = 0; place < items.size(); ++place) {
    detail::ByteReader in{items[place]};
    read_value(in, list.item(place));
  }
  for (int round = 0; choice == 3 && round < 3; ++round) mutate_value(list.item(items.size()), random);
}

/// Fields that hold something get most of the changes.
void mutate_record(Ref record, Random& random) {
  const std::span<const Layout::Member> fields = record.layout.members;
  if (fields.empty()) return;
  size_t place = pick(random, fields.size());
  for (int tries = 0; tries < 2 && has_default_value(record, fields[place]); ++tries)
    place = pick(random, fields.size());
  mutate_value(record.member(fields[place]), random);
}

/// Only a valid mesh or heightmap can be made, so a change that is refused is dropped.
void mutate_surface(Ref value, Random& random) {
  try {
    if (value.is<Mesh>()) {
      auto& mesh = value.as<Mesh>();
      std::vector<Vec3> points(mesh.points().begin(), mesh.points().end());
      std::vector<MeshTriangle> triangles(mesh.triangles().begin(), mesh.triangles().end());
      mutate_value(one_in(random, 2) ? detail::ref_to(points) : detail::ref_to(triangles), random);
      mesh = Mesh{points, triangles};
    } else {
      auto& map = value.as<Heightmap>();
      std::vector<Fixed> heights(map.heights().begin(), map.heights().end());
      Fixed cell = map.cell();
      mutate_value(one_in(random, 4) ? detail::ref_to(cell) : detail::ref_to(heights), random);
      map = Heightmap{cell, map.columns(), heights};
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
  }
}

template <class T>
bool mutate_as(Bytes& bytes, Random& random) {
  T value;
  try {
    detail::decode(bytes, value);
  } catch (const Error&) {
    return false;
  }
  mutate_value(detail::ref_to(value), random);
  bytes = detail::encode(value);
  return true;
}

bool mutate_message(Bytes& bytes, Random& random) {
  detail::lockstep::Message message;
  try {
    message = detail::lockstep::decode_message(bytes);
  } catch (const Error&) {
    return false;
  }
  mutate_value(detail::ref_to(message), random);
  bytes = detail::lockstep::encode_message(message);
  return true;
}

/// A byte string may be a snapshot, a message or an item of a message.
void mutate_nested(Bytes& bytes, Random& random) {
  using namespace detail::lockstep;
  if (detail::was_a_snapshot(bytes)) {
    bytes = mutate_snapshot(bytes, random);
  } else if (one_in(random, 8) || !(mutate_as<PlayerInput>(bytes, random) || mutate_as<Frame>(bytes, random) ||
                                    mutate_message(bytes, random))) {
    bytes = mutate_bytes(bytes);
  }
}

}  // namespace

void mutate_value(Ref value, Random& random) {
  const Layout& layout = value.layout;
  if (layout.scalar()) return mutate_scalar(value, random);
  if (layout.form == Form::Record) return mutate_record(value, random);
  if (layout.form == Form::Shared) return mutate_surface(value, random);
  if (layout.form == Form::Text) {
    value.as<std::string>() = text_of(mutate_bytes(bytes_of(value.as<std::string>())));
  } else if (layout.form == Form::Variant) {
    if (one_in(random, 10)) value.reset(pick(random, layout.members.size()));
    mutate_value(value.held(), random);
  } else if (layout.form == Form::Bytes && (value.count() == 0 || !one_in(random, 4))) {
    mutate_nested(value.as<Bytes>(), random);
  } else if (layout.form == Form::List && (value.count() == 0 || one_in(random, 6))) {
    reshape_list(value, random);
  } else {
    if (layout.form == Form::Optional && (value.count() == 0 || one_in(random, 5))) value.reset(1 - value.count());
    if (value.count() != 0) mutate_value(value.item(pick(random, value.count())), random);
  }
}

Bytes mutate_snapshot(const Bytes& input, Random& random) {
  if (input.size() < frame_head + frame_tail) return mutate_bytes(input);
  const Bytes contents(input.begin() + frame_head, input.end() - frame_tail);
  if (one_in(random, 4)) return detail::frame_snapshot(mutate_bytes(contents));
  detail::State state;
  detail::Tables tables;
  detail::decode(contents, state, tables);
  mutate_value(one_in(random, 5) ? detail::ref_to(tables) : detail::ref_to(state), random);
  return detail::frame_snapshot(detail::encode(state, tables));
}

}  // namespace fixstep::fuzz
