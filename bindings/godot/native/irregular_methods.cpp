#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "fixstep/fixstep.h"
#include "generated/types.hpp"
#include "marshalling.hpp"
#include "methods.hpp"

namespace fixstep::godot {
namespace {

uint64_t handle(const Variant& value) { return static_cast<uint64_t>(value.as_int()); }

/// The nodes know a body by its key or, if it has none, by the complement of its handle.
int64_t id_of(const fxs_shape_ref& shape) {
  return static_cast<int64_t>(shape.key != 0 || shape.body == 0 ? shape.key : ~shape.body);
}

fxs_body find_body(fxs_world world, int64_t id) {
  fxs_body body = 0;
  check(fxs_world_find_by_key(world, static_cast<uint64_t>(id), &body));
  if (body != 0 || id >= 0) return body;
  fxs_bool exists = 0;
  check(fxs_body_exists(world, ~static_cast<uint64_t>(id), &exists));
  return exists != 0 ? ~static_cast<uint64_t>(id) : 0;
}

Variant format_fixed(Arguments given) {
  std::array<char, FXS_FIXED_CHARS> text{};
  check(fxs_format_fixed(given[0].as_int(), text.data(), text.size()));
  return Variant::text(text.data());
}

Variant state_text(Arguments given) {
  const std::string value = given[2].as_text();
  const char* text = value.c_str();
  size_t size = value.size();
  check(fxs_state_text(handle(given[0]), given[1].as_text().c_str(), &text, &size));
  return Variant::text({text, size});
}

Variant world_draw(Arguments given) {
  const fxs_figure* figures = nullptr;
  const double* points = nullptr;
  uint32_t count = 0;
  check(fxs_world_draw(handle(given[0]), static_cast<uint32_t>(given[1].as_int()), sizeof(fxs_figure), &figures, &count,
                       &points));
  Variant list = Variant::array(count);
  for (uint32_t i = 0; i < count; ++i) {
    Variant figure = to_variant(types::figure, &figures[i]);
    figure.set(Variant::text("points"), list_to_variant(types::double_, points + 2 * size_t{figures[i].first_point},
                                                        2 * size_t{figures[i].point_count}));
    list.set_at(i, figure);
  }
  return list;
}

Variant world_predict_paths(Arguments given) {
  Arena arena;
  const auto* shot = reinterpret_cast<const fxs_shot*>(arena.read(types::shot, given[1], "shot"));
  const auto* options =
      reinterpret_cast<const fxs_settle_options*>(arena.read(types::settle_options, given[2], "options"));
  fxs_shot_paths all{};
  check(fxs_world_predict_paths(handle(given[0]), shot, options, sizeof(fxs_path_point), &all, sizeof all));
  Variant list = Variant::array(all.path_count);
  for (uint32_t i = 0; i < all.path_count; ++i) {
    const fxs_body_path& own = all.paths[i];
    Variant path = to_variant(types::body_path, &own);
    path.set(Variant::text("points"),
             list_to_variant(types::path_point, all.points + own.first_point, own.point_count));
    list.set_at(i, path);
  }
  return list;
}

/// The instance id that a table of runtime/key_table.gd has for a key, or 0.
int64_t look_up(std::span<const int64_t> table, int64_t key) {
  size_t place = 2 * static_cast<size_t>(key);
  for (size_t left = table.size() / 2; left > 0; --left, place += 2) {
    place &= table.size() - 2;
    if (table[place] == key || table[place + 1] == 0) return std::max<int64_t>(table[place + 1], 0);
  }
  return 0;
}

/// The events that somebody listens to, in the words that values/event.gd reads. If the table of `listeners` is empty
/// those are all. `signals`, unless it is empty, names the signal of `a` and of `b` for each type.
Variant pack_events(std::span<const fxs_event> events, std::span<const int64_t> listeners, const Variant& signals) {
  if (!listeners.empty() && (listeners.size() < 2 || !std::has_single_bit(listeners.size())))
    throw Refusal("listeners: is not a table of keys");
  const bool hears_all = listeners.empty();
  // Most steps need none of them.
  std::vector<std::optional<Signal>> names;
  const auto hears = [&](const fxs_shape_ref& shape, size_t signal) {
    const int64_t node = look_up(listeners, id_of(shape));
    if (node == 0) return false;
    if (names.empty()) names = std::vector<std::optional<Signal>>(signals.size());
    if (signal >= names.size()) return names.empty();
    if (!names[signal]) names[signal].emplace(signals.at(signal));
    return names[signal]->has_connections(node);
  };
  std::vector<int64_t> words;
  for (const fxs_event& event : events) {
    const bool wanted = hears_all || event.type == FXS_EVENT_JOINT_BREAK || hears(event.a, 2 * size_t{event.type}) ||
                        hears(event.b, 2 * size_t{event.type} + 1);
    if (!wanted) continue;
    words.insert(words.end(), {event.type, id_of(event.a), event.a.shape, id_of(event.b), event.b.shape,
                               static_cast<int64_t>(event.joint), event.a.tag, event.b.tag, event.time, event.point.x,
                               event.point.y, event.normal.x, event.normal.y, event.closing_speed, event.impulse});
  }
  return Variant::packed(std::span<const int64_t>{words});
}

Variant pack_world_events(Arguments given) {
  // Kept, since this runs after every step.
  thread_local std::vector<fxs_event> events;
  uint32_t count = 0;
  do {
    events.resize(std::max<size_t>(events.size(), count));
    check(fxs_world_events(handle(given[0]), events.data(), sizeof(fxs_event), static_cast<uint32_t>(events.size()),
                           &count));
  } while (count > events.size());
  return pack_events({events.data(), count}, given[1].as_ints(), given[2]);
}

Variant pack_request_events(Arguments given) {
  const fxs_event* events = nullptr;
  uint32_t count = 0;
  check(fxs_request_events(handle(given[0]), sizeof(fxs_event), &events, &count));
  return pack_events({events, count}, given[1].as_ints(), given[2]);
}

Variant pack_listed_events(Arguments given) {
  Arena arena;
  size_t count = 0;
  const auto* events = reinterpret_cast<const fxs_event*>(arena.read_list(types::event, given[0], "events", count));
  return pack_events({events, count}, {}, Variant::array(0));
}

/// Poses in Godot's axes, as a 2D MultiMesh's buffer. A body that is gone, or else disabled if so asked, has zeros.
Variant sample_transforms(Arguments given) {
  const fxs_world world = handle(given[0]);
  const fxs_interpolator interpolator = handle(given[1]);
  const fxs_fixed fraction = given[2].as_int();
  const bool hides_disabled = given[4].as_bool();
  std::vector<float> buffer;
  for (const int64_t id : given[3].as_ints()) {
    const fxs_body body = find_body(world, id);
    fxs_body_state state{};
    if (body != 0 && hides_disabled) check(fxs_world_states(world, &body, 1, &state, sizeof state));
    fxs_pose2 pose{};
    if (body == 0 || (hides_disabled && state.enabled == 0) ||
        fxs_interpolator_pose(interpolator, body, fraction, &pose) != FXS_OK) {
      buffer.resize(buffer.size() + 8);
      continue;
    }
    const float cosine = std::cos(pose.angle);
    const float sine = std::sin(pose.angle);
    buffer.insert(buffer.end(), {cosine, sine, 0, pose.x, -sine, cosine, 0, -pose.y});
  }
  return Variant::packed(std::span<const float>{buffer});
}

std::vector<fxs_body> find_bodies(fxs_world world, const Variant& ids) {
  std::vector<fxs_body> bodies;
  for (const int64_t id : ids.as_ints()) bodies.push_back(find_body(world, id));
  return bodies;
}

/// This and the next have an x and a y for each body, in Godot's axes.
Variant positions_by_id(Arguments given) {
  const std::vector<fxs_body> bodies = find_bodies(handle(given[0]), given[1]);
  std::vector<fxs_transform> transforms(bodies.size());
  check(fxs_world_transforms(handle(given[0]), bodies.data(), static_cast<uint32_t>(bodies.size()), transforms.data()));
  std::vector<int64_t> words;
  for (const fxs_transform& each : transforms) words.insert(words.end(), {each.position.x, -each.position.y});
  return Variant::packed(std::span<const int64_t>{words});
}

Variant set_velocities_by_id(Arguments given) {
  const std::vector<fxs_body> bodies = find_bodies(handle(given[0]), given[1]);
  const std::span<const int64_t> words = given[2].as_ints();
  if (words.size() != 2 * bodies.size()) throw Refusal("velocities: needs an x and a y for each body");
  std::vector<fxs_vec2> velocities;
  for (size_t i = 0; i < words.size(); i += 2) velocities.push_back({words[i], fxs_sub(0, words[i + 1])});
  check(fxs_world_set_velocities(handle(given[0]), bodies.data(), velocities.data(),
                                 static_cast<uint32_t>(bodies.size())));
  return Variant::of(true);
}

Variant find_by_id(Arguments given) {
  return Variant::of(static_cast<int64_t>(find_body(handle(given[0]), given[1].as_int())));
}

}  // namespace

std::vector<Method> irregular_methods() {
  const Method::Argument world{"world", int_type};
  const Method::Argument listeners{"listeners", ints_type};
  const Method::Argument signals{"signals", array_type};
  return {
      {"format_fixed", {{"value", int_type}}, string_type, format_fixed},
      {"state_text", {{"state", int_type}, {"name", string_type}, {"text", string_type}}, string_type, state_text},
      {"world_draw", {world, {"what", int_type}}, array_type, world_draw},
      {"world_predict_paths",
       {world, {"shot", dictionary_type}, {"options", dictionary_type}},
       array_type,
       world_predict_paths},
      {"find_by_id", {world, {"id", int_type}}, int_type, find_by_id},
      {"positions_by_id", {world, {"ids", ints_type}}, ints_type, positions_by_id},
      {"set_velocities_by_id", {world, {"ids", ints_type}, {"velocities", ints_type}}, bool_type, set_velocities_by_id},
      {"pack_events", {{"events", array_type}}, ints_type, pack_listed_events},
      {"pack_world_events", {world, listeners, signals}, ints_type, pack_world_events},
      {"pack_request_events", {{"object", int_type}, listeners, signals}, ints_type, pack_request_events},
      {"sample_transforms",
       {world, {"interpolator", int_type}, {"fraction", int_type}, {"ids", ints_type}, {"hide_disabled", bool_type}},
       floats_type,
       sample_transforms},
  };
}

}  // namespace fixstep::godot
