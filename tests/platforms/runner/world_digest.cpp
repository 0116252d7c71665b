#include <array>
#include <sstream>

#include "fixstep/character.hpp"
#include "fixstep/character3d.hpp"
#include "fixstep/contacts.hpp"
#include "fixstep/import.hpp"
#include "fixstep/queries.hpp"
#include "fixstep/random.hpp"
#include "fixstep/replay.hpp"
#include "fixstep/scene.hpp"
#include "fixstep/spatial_index.hpp"
#include "runner.hpp"

// What a game's decisions may rest on, but no replay holds. Random numbers are drawn inside braces or one to a
// statement, as compilers differ in the order of a function's arguments.
namespace fixstep::platform {
namespace {

Vec2 any_point(Random& random) { return {random.next_fixed(-8, 8), random.next_fixed(-8, 8)}; }
Transform any_place(Random& random) { return {any_point(random), random.next_fixed(-pi, pi)}; }

Geometry any_convex_shape(Random& random) {
  const Fixed size = random.next_fixed(Fixed::ratio(1, 4), 2);
  switch (random.next_int(0, 3)) {
    case 0:
      return Circle{size};
    case 1:
      return Box{size, 1};
    case 2:
      return Capsule{2 * size, size / 3};
    default:
      return Polygon{{{-size, 0}, {1, -size}, {size + 1, 1}, {0, size + 1}}};
  }
}

World cluttered_world(Random& random) {
  World world;
  world.add({.type = BodyType::Static, .shape = Chain{{{-9, -9}, {9, -8}, {8, 9}, {0, 7}, {-9, 8}}, true}});
  for (int count = 0; count < 30; ++count) {
    const Transform place = any_place(random);
    world.add({.position = place.position, .angle = place.angle, .shape = any_convex_shape(random)});
  }
  return world;
}

void add_hit(Digest& digest, const Hit& hit) {
  digest.add_bits(hit.shape.body.index);
  digest.add(hit.fraction);
  digest.add(hit.point);
  digest.add(hit.normal);
}

void add_queries(Digest& digest, const World& world, Random& random) {
  const Geometry shape = any_convex_shape(random);
  const Transform from = any_place(random);
  const Ray ray{from.position, any_point(random)};
  add_hit(digest, ray_cast(world, ray).value_or(Hit{}));
  add_hit(digest, shape_cast(world, shape, from, ray.to).value_or(Hit{}));
  std::array<Hit, 4> hits{};
  digest.add_bits(ray_cast_all(world, ray, hits).total);
  for (const Hit& hit : hits) add_hit(digest, hit);
  std::array<ShapeRef, 4> shapes{};
  digest.add_bits(overlap_shape(world, shape, from, shapes).total);
  for (const ShapeRef& found : shapes) digest.add_bits(found.body.index);
  std::array<Neighbor, 4> neighbors{};
  digest.add_bits(nearest(world, ray.to, 5, neighbors));
  for (const Neighbor& neighbor : neighbors) add_hit(digest, {neighbor.shape, neighbor.distance, neighbor.point});
}

void add_geometry(Digest& digest, Random& random) {
  const std::array<Geometry, 2> shapes{any_convex_shape(random), any_convex_shape(random)};
  const Transform at = any_place(random);
  const Transform near{at.position + any_point(random) / 3};
  const Separation apart = separation(shapes[0], at, shapes[1], near);
  digest.add(apart.distance);
  for (const Vec2 value : {apart.normal, apart.point_a, apart.point_b}) digest.add(value);

  std::vector<Vec2> star;
  for (int corner = 0; corner < 9; ++corner) {
    star.push_back(Rotation::from_angle(two_pi * corner / 9).rotate({random.next_fixed(1, 4), 0}));
  }
  for (const Polygon& piece : split_into_convex(star)) {
    for (const Vec2 point : piece.points) digest.add(point);
  }
}

void add_spatial_index(Digest& digest, SpatialIndex& index, Random& random) {
  const Ray ray{any_point(random), any_point(random)};
  index.set(random.next_bits() % 64, {ray.from, ray.from + Vec2{abs(ray.to.x), abs(ray.to.y)} / 4});
  std::vector<uint64_t> keys;
  index.query_ray(ray, keys);
  for (const uint64_t key : keys) digest.add_bits(key);
  index.query_radius(ray.to, 2, keys);
  for (const uint64_t key : keys) digest.add_bits(key);
}

void add_event(Digest& digest, const Event& event) {
  for (const uint32_t number : {static_cast<uint32_t>(event.type), event.a.body.index, event.a.shape,
                                event.b.body.index, event.b.shape, event.joint.index}) {
    digest.add_bits(number);
  }
  for (const Fixed value : {event.time, event.closing_speed, event.impulse}) digest.add(value);
  for (const Vec2 value : {event.point, event.normal}) digest.add(value);
}

/// A character runs to and fro over a slope and a step, and knocks a ball about. The recording's text is digested too.
std::string character_digest() {
  World world{presets::rigid()};
  const Fixed step = Fixed::ratio(1, 4);
  world.add(
      {.type = BodyType::Static, .shape = Chain{{{-5, 9}, {-5, 2}, {-2, 0}, {1, 0}, {1, step}, {5, step}, {5, 9}}}});
  world.add({.position = {3, 1}, .shape = Circle{step}});
  Character hero{.body = world.add({.position = {0, 1}, .shape = Box{2 * step, 1}, .response = Response::Slide}),
                 .step_height = Fixed::ratio(1, 3)};
  Digest digest;
  std::ostringstream text;
  Recorder recorder{world, text};
  for (int tick = 0; tick < 200; ++tick) {
    drive_character(world, hero, {.walk = tick < 70 ? 5 : -5, .jump = tick % 90 == 80 ? 4 : 0});
    world.step();
    digest.add(hero.ground_normal);
    std::array<BodyContact, 2> contacts{};
    contacts_of(world, hero.body, contacts);
    for (const BodyContact& contact : contacts) digest.add(contact.point);
  }
  recorder.finish();
  digest.add_bytes(text.str());
  return digest.text();
}

/// A character of each shape roams and jumps on rough land, among the others and a turning platform.
std::string character_3d_digest() {
  Random random{5};
  World world;
  std::vector<Fixed> heights(size_t{12} * 12);
  for (Fixed& height : heights) height = 2 * random.next_fixed();
  world.add(
      {.type = BodyType::Static, .position = {-11, -11}, .volumes = std::vector{Volume{Heightmap{2, 12, heights}}}});
  world.add({.angular_velocity = 1, .elevation = 1, .volumes = std::vector{Volume{Box3D{{6, 3, 1}}}}});
  const Fixed half = Fixed::ratio(1, 2);
  std::vector<Character3D> crew;
  for (const Geometry3D& shape :
       std::array<Geometry3D, 4>{Capsule3D{2, half}, Cylinder{2, half}, Box3D{{1, 1, 2}}, Sphere{half}}) {
    const BodyId body =
        world.add({.position = random.next_unit_vector() * 2, .elevation = 2, .volumes = std::vector{Volume{shape}}});
    crew.push_back({.body = body, .step_height = half});
  }
  Digest digest;
  Vec2 walk;
  for (int tick = 0; tick < 200; ++tick) {
    if (tick % 25 == 0) walk = random.next_unit_vector() * 5;
    for (Character3D& character : crew) {
      drive_character_3d(world, character, {walk, tick % 90 == 80 ? 4 : 0});
      walk = perp(walk);
      digest.add(character.ground_normal.xy());
    }
    world.step();
    digest.add_bits(world.hash());
  }
  return digest.text();
}

}  // namespace

void digest_queries() {
  Random random{3};
  const World world = cluttered_world(random);
  SpatialIndex index;
  Digest queries;
  Digest geometry;
  Digest keys;
  for (int count = 0; count < 200; ++count) {
    add_queries(queries, world, random);
    add_geometry(geometry, random);
    add_spatial_index(keys, index, random);
  }
  say("queries", queries.text());
  say("geometry", geometry.text());
  say("spatial index", keys.text());
  say("character", character_digest());
  say("3D character", character_3d_digest());
}

void digest_scenes(Paths scenes) {
  for (const std::filesystem::path& file : scenes) {
    const Scene scene = load_scene(file);
    World world = make_world(scene);
    Digest digest;
    digest.add_bytes(save_snapshot(world));
    // Events are no part of a replay's hashes.
    for (ScenePlayer player{scene}; world.tick() < 40;) {
      player.apply_due(world);
      world.step();
      for (const Event& event : world.events()) add_event(digest, event);
    }
    digest.add_bits(world.hash());
    say(file.filename().string(), digest.text());
  }
}

void digest_import() {
  Digest digest;
  digest.add_bytes(import_tiled("examples/tiled/level.tmx", {.pixels_per_unit = 10}).text);
  for (const char* model : {"examples/meshes/hut.obj", "examples/meshes/rocks.gltf"})
    digest.add_bytes(std::to_string(import_mesh(model).hash()));
  digest.add_bytes(std::to_string(import_heightmap("examples/meshes/hills.png", {.high = 12}).hash()));
  say("import", digest.text());
}

}  // namespace fixstep::platform
