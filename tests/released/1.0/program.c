/* A C program written against release 1.0. Every expected value follows from arithmetic. */
/* NOLINTBEGIN */
#include <fixstep/fixstep.h>
#include <string.h>

#include "check.h"

#define OK(call) CHECK((call) == FXS_OK)

static int close_to(fxs_fixed a, fxs_fixed b) { return a - b < FXS_ONE / 50 && b - a < FXS_ONE / 50; }

static fxs_body_state state_of(fxs_world world, fxs_body body) {
  fxs_body_state state;
  OK(fxs_world_states(world, &body, 1, &state, sizeof state));
  return state;
}

static const fxs_shape disc = {.size = sizeof disc, .type = FXS_CIRCLE, .radius = FXS_ONE / 2, .tag = 8};

static fxs_body add_disc(fxs_world world, const char* name, int x, int y) {
  const fxs_body_def def = {.size = sizeof def,
                            .shape_count = 1,
                            .fields = FXS_BODY_NAME | FXS_BODY_POSITION | FXS_BODY_SHAPES | FXS_BODY_RESTITUTION,
                            .name = name,
                            .shapes = &disc,
                            .position = {FXS_INT(x), FXS_INT(y)},
                            .restitution = FXS_ONE};
  fxs_body body;
  OK(fxs_world_add_body(world, &def, &body));
  return body;
}

static void numbers(void) {
  char text[FXS_FIXED_CHARS];
  fxs_fixed value;
  fxs_vec2 turned;
  uint64_t state = 0, bits;
  CHECK(FIXSTEP_VERSION_MAJOR >= 1 && fxs_api_version() >= 1 && fxs_simulation_number() >= 1);
  CHECK(fxs_mul(fxs_ratio(3, 2), FXS_INT(4)) == FXS_INT(6) && fxs_div(FXS_ONE, FXS_INT(4)) == 1 << 30);
  CHECK(fxs_sqrt(FXS_INT(9)) == FXS_INT(3) && fxs_length(FXS_INT(3), FXS_INT(4)) == FXS_INT(5));
  CHECK(close_to(fxs_cos(FXS_PI), -FXS_ONE) && fxs_to_double(fxs_from_double(0.5)) == 0.5);
  OK(fxs_rotate(FXS_ONE, 0, FXS_PI / 2, &turned));
  OK(fxs_parse_fixed("25e-1", &value));
  OK(fxs_format_fixed(value, text, sizeof text));
  OK(fxs_random_bits(&state, &bits));
  CHECK(close_to(turned.y, FXS_ONE) && strcmp(text, "2.5") == 0);
  CHECK(bits == UINT64_C(0xE220A8397B1DCDAF)); /* The first output of SplitMix64. */
}

/* A program that was compiled against 1.0 holds these numbers and offsets. */
static void binary_interface(void) {
  CHECK(FXS_STALE_HANDLE == 3 && FXS_CHAIN == 4 && FXS_TARGET == 6 && FXS_IGNORE_PAIR == 18);
  CHECK(FXS_BODY_SCOPE == 1 << 30 && FXS_WORLD_CELL_SIZE == 1 << 12 && FXS_EVENT_JOINT_BREAK == 5);
  CHECK(offsetof(fxs_shape, enabled) == 116 && offsetof(fxs_body_def, one_way) == 206);
  CHECK(offsetof(fxs_joint_def, collide_connected) == 192 && offsetof(fxs_settings, sleep) == 136);
  CHECK(offsetof(fxs_command, enabled) == 124 && offsetof(fxs_event, impulse) == 112 && sizeof(fxs_shape_ref) == 24);
}

static void queries(fxs_world world, fxs_body cue, fxs_body ball) {
  const fxs_ray ray = {{FXS_INT(-4), 0}, {FXS_INT(6), 0}};
  const fxs_query_filter filter = {.size = sizeof filter, .mask = 1, .fields = FXS_QUERY_MASK, .ignore = cue};
  const fxs_transform above = {{0, FXS_INT(5)}, 0};
  const fxs_vec2 origin = {0, 0};
  fxs_hit hit;
  fxs_shape_ref inside;
  fxs_neighbor neighbor;
  uint32_t total;
  OK(fxs_world_ray_cast_batch(world, &ray, 1, &filter, &hit, sizeof hit));
  CHECK(hit.shape.body == ball && hit.shape.tag == 8 && close_to(hit.point.x, fxs_ratio(5, 2)));
  OK(fxs_world_ray_cast_all(world, &ray, NULL, &hit, sizeof hit, 1, &total));
  CHECK(total == 2 && hit.shape.body == cue);
  OK(fxs_world_shape_cast(world, &disc, &above, &origin, NULL, &hit, sizeof hit));
  CHECK(close_to(hit.fraction, fxs_ratio(4, 5)));
  OK(fxs_world_overlap_point(world, &origin, NULL, &inside, 1, &total));
  CHECK(total == 1 && inside.body == cue);
  OK(fxs_world_nearest(world, &origin, FXS_INT(9), &filter, &neighbor, sizeof neighbor, 1, &total));
  CHECK(total == 1 && close_to(neighbor.distance, fxs_ratio(5, 2)));
}

static void play_back(fxs_recorder recorder, fxs_world played) {
  const void* bytes;
  size_t size;
  fxs_verdict verdict;
  fxs_replay replay;
  fxs_world world;
  fxs_replay_info info;
  fxs_difference difference;
  OK(fxs_recorder_bytes(recorder, &bytes, &size));
  OK(fxs_verify_replay(bytes, size, &verdict, sizeof verdict));
  CHECK(verdict.status == FXS_REPLAY_OK && verdict.ticks == 64);
  OK(fxs_replay_open(bytes, size, NULL, &replay, &world));
  OK(fxs_replay_seek(replay, 64));
  OK(fxs_replay_get_info(replay, &info, sizeof info));
  OK(fxs_world_first_difference(world, played, &difference, sizeof difference));
  CHECK(info.complete && info.in_sync && !difference.found);
  OK(fxs_destroy(replay));
  OK(fxs_destroy(world));
}

static void table(void) {
  const fxs_settings settings = {.size = sizeof settings, .fields = FXS_WORLD_TICK_RATE, .tick_rate = 64};
  const fxs_recorder_options options = {.size = sizeof options, .keyframe_interval = 16};
  fxs_world world;
  fxs_recorder recorder;
  fxs_checkpoint start;
  OK(fxs_world_create(&settings, &world));
  const fxs_body cue = add_disc(world, "cue", 0, 0), ball = add_disc(world, "ball", 3, 0);
  queries(world, cue, ball);
  OK(fxs_checkpoint_create(&start));
  OK(fxs_checkpoint_save(start, world, "hi", 2));
  OK(fxs_record_to_memory(world, &options, &recorder));

  const fxs_command flick = {.size = sizeof flick, .type = FXS_APPLY_IMPULSE, .body = cue, .vector = {FXS_INT(4), 0}};
  OK(fxs_world_schedule(world, 0, &flick));
  int hits = 0;
  for (int tick = 0; tick < 64; ++tick) {
    fxs_event events[4];
    uint32_t total;
    OK(fxs_world_step(world));
    OK(fxs_world_events(world, events, sizeof events[0], 4, &total));
    for (uint32_t i = 0; i < total && i < 4; ++i)
      hits += events[i].type == FXS_EVENT_CONTACT_BEGIN && close_to(events[i].closing_speed, FXS_INT(4));
  }
  CHECK(hits == 1 && close_to(state_of(world, cue).position.x, FXS_INT(2)));
  CHECK(close_to(state_of(world, ball).position.x, FXS_INT(5)));
  OK(fxs_recorder_finish(recorder));
  play_back(recorder, world);

  const void* snapshot;
  size_t size;
  uint64_t tick;
  OK(fxs_world_save_snapshot(world, &snapshot, &size));
  OK(fxs_checkpoint_restore(start, world));
  CHECK(state_of(world, ball).position.x == FXS_INT(3));
  OK(fxs_world_load_snapshot(world, snapshot, size));
  OK(fxs_world_tick(world, &tick));
  CHECK(tick == 64);

  const fxs_command removal = {.size = sizeof removal, .type = FXS_REMOVE_BODY, .body = ball};
  OK(fxs_world_apply(world, &removal));
  CHECK(fxs_world_apply(world, &removal) == FXS_STALE_HANDLE && fxs_last_error()[0] != 0);
  CHECK(strcmp(fxs_status_name(FXS_STALE_HANDLE), "stale_handle") == 0);
  OK(fxs_destroy(start));
  OK(fxs_destroy(recorder));
  OK(fxs_destroy(world));
}

static void side_view(void) {
  const char* text =
      "{'format': 'fixstep-scene', 'version': 1, 'world': {'preset': 'rigid'}, 'run': {'ticks': 60}, 'bodies': ["
      "{'name': 'ground', 'type': 'static', 'position': [0, -1], 'shape': {'type': 'box', 'width': 40, 'height': 2}},"
      "{'key': 5, 'position': [-9, 1], 'response': 'slide', 'shape': {'type': 'box', 'width': 1, 'height': 2}}]}";
  char json[512];
  size_t size = 0;
  for (; text[size] != 0; ++size) json[size] = text[size] == '\'' ? '"' : text[size];
  fxs_scene scene;
  fxs_world world;
  fxs_joint cord;
  fxs_character hero = {.size = sizeof hero};
  const fxs_character_input input = {.size = sizeof input, .walk = FXS_INT(2)};
  fxs_joint_def def = {.size = sizeof def, .type = FXS_DISTANCE, .anchor_a = {0, FXS_INT(11)}};
  OK(fxs_scene_open(json, size, "level", &scene, &world));
  OK(fxs_world_find_by_key(world, 5, &hero.body));
  OK(fxs_world_find_by_name(world, "ground", &def.a));
  def.b = add_disc(world, "lamp", 0, 8);
  OK(fxs_world_add_joint(world, &def, &cord));
  for (fxs_scene_info info = {0}; !info.finished;) {
    OK(fxs_world_drive_character(world, &hero, &input));
    OK(fxs_scene_step(scene));
    OK(fxs_scene_get_info(scene, &info, sizeof info));
  }
  fxs_vec2 force;
  fxs_fixed torque;
  OK(fxs_joint_reaction(world, cord, &force, &torque));
  OK(fxs_joint_definition(world, cord, &def));
  CHECK(def.length == FXS_INT(2) && fxs_round(force.y) == FXS_INT(10));
  CHECK(hero.ground == def.a && fxs_round(state_of(world, hero.body).position.x) == FXS_INT(-7));

  const fxs_figure* figures;
  const double* points;
  uint32_t count;
  OK(fxs_world_draw(world, FXS_DRAW_JOINTS, sizeof *figures, &figures, &count, &points));
  CHECK(count == 1 && figures[0].kind == FXS_FIGURE_JOINT && points[2 * figures[0].first_point + 1] == 10);
  OK(fxs_destroy(scene));
  OK(fxs_destroy(world));
}

int main(void) {
  numbers();
  binary_interface();
  table();
  side_view();
  return 0;
}
/* NOLINTEND */
