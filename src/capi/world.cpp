#include "capi/field_readers.hpp"
#include "capi/field_writers.hpp"
#include "capi/objects.hpp"
#include "fixstep/tick.hpp"

using namespace fixstep;
using namespace fixstep::detail::capi;

fxs_status fxs_world_create(const fxs_settings* settings, fxs_world* out) {
  return guarded([&] {
    fxs_world& handle = required(out, "out");
    World made{settings != nullptr ? read_argument<WorldSettings>("settings", settings) : WorldSettings{}};
    handle = issue_handle(std::make_shared<WorldObject>(std::move(made)));
  });
}

fxs_status fxs_world_clone(fxs_world world, fxs_world* out) {
  return read_world(world, [&](const World& own) {
    fxs_world& handle = required(out, "out");
    handle = issue_handle(std::make_shared<WorldObject>(own.clone()));
  });
}

fxs_status fxs_world_step(fxs_world world) {
  return change_world(world, [](World& own) { own.step(); });
}

fxs_status fxs_world_run_until_settled(fxs_world world, uint64_t max_ticks, uint64_t* ticks, fxs_bool* settled) {
  return change_world(world, [&](World& own) {
    const SettleResult result = run_until_settled(own, {.max_ticks = max_ticks});
    if (ticks != nullptr) *ticks = result.ticks;
    if (settled != nullptr) *settled = result.outcome == SettleOutcome::Settled;
  });
}

fxs_status fxs_world_tick(fxs_world world, uint64_t* out) {
  return read_world(world, [&](const World& own) { required(out, "out") = own.tick(); });
}

fxs_status fxs_world_hash(fxs_world world, uint64_t* out) {
  return read_world(world, [&](const World& own) { required(out, "out") = own.hash(); });
}

fxs_status fxs_world_settled(fxs_world world, fxs_bool* out) {
  return read_world(world, [&](const World& own) { required(out, "out") = own.settled(); });
}

fxs_status fxs_world_settings(fxs_world world, fxs_settings* out) {
  return read_world(world, [&](const World& own) {
    thread_local Loans loans;
    loans.clear();
    fxs_settings settings = to_c(own.settings(), loans, size_of_input(out, "out"));
    settings.preset = FXS_PRESET_NONE;
    settings.defaults = nullptr;
    write_sized(out, settings);
  });
}

fxs_status fxs_world_set_threads(fxs_world world, uint32_t count) {
  return change_world(world, [&](World& own) { own.set_threads(count); });
}

fxs_status fxs_world_set_simd(fxs_world world, fxs_bool enabled) {
  return change_world(world, [&](World& own) { own.set_simd(enabled != 0); });
}

fxs_status fxs_world_set_profiling(fxs_world world, fxs_bool enabled) {
  return change_world(world, [&](World& own) { own.set_profiling(enabled != 0); });
}

fxs_status fxs_world_profile(fxs_world world, fxs_step_profile* out, uint32_t out_size) {
  return read_world(world, [&](const World& own) { Output{out, out_size}.write(to_c(own.profile())); });
}

fxs_status fxs_world_events(fxs_world world, fxs_event* out, uint32_t out_size, uint32_t capacity, uint32_t* total) {
  return read_world(world, [&](const World& own) { write_list(Output{out, out_size, capacity}, total, own.events()); });
}
