#include "fixstep/particles.hpp"

#include "capi/field_readers.hpp"
#include "capi/field_writers.hpp"
#include "capi/objects.hpp"

using namespace fixstep;
using namespace fixstep::detail::capi;

namespace {

ParticleSystemId system_id(fxs_particle_system system) { return id_from_c<ParticleSystemId>(system); }

}  // namespace

fxs_status fxs_world_add_particle_system(fxs_world world, const fxs_particle_system_def* system,
                                         fxs_particle_system* out) {
  return change_world(world, [&](World& own) {
    const ParticleSystemId added = add_particle_system(own, read_argument<ParticleSystemDef>("system", system));
    if (out != nullptr) *out = to_c(added);
  });
}

fxs_status fxs_world_add_particle(fxs_world world, fxs_particle_system system, const fxs_particle_def* particle,
                                  fxs_particle* out) {
  return change_world(world, [&](World& own) {
    const ParticleId added = add_particle(own, system_id(system), read_argument<ParticleDef>("particle", particle));
    if (out != nullptr) *out = to_c(added);
  });
}

fxs_status fxs_world_particle_systems(fxs_world world, fxs_particle_system* out, uint32_t capacity, uint32_t* total) {
  return read_world(world, [&](const World& own) {
    write_list(Output{out, sizeof *out, capacity}, total, particle_systems(own));
  });
}

fxs_status fxs_world_find_particle_system(fxs_world world, const char* name, fxs_particle_system* out) {
  return read_world(world, [&](const World& own) {
    required(out, "out") = to_c(find_particle_system(own, &required(name, "name")));
  });
}

fxs_status fxs_particle_system_exists(fxs_world world, fxs_particle_system system, fxs_bool* out) {
  return read_world(world, [&](const World& own) { required(out, "out") = contains(own, system_id(system)); });
}

fxs_status fxs_particle_exists(fxs_world world, fxs_particle_system system, fxs_particle particle, fxs_bool* out) {
  return read_world(world, [&](const World& own) {
    required(out, "out") = contains(own, system_id(system), id_from_c<ParticleId>(particle));
  });
}

fxs_status fxs_particle_system_settings(fxs_world world, fxs_particle_system system, fxs_particle_settings* out) {
  return read_world(world, [&](const World& own) {
    thread_local Loans loans;
    write_record(out, particle_settings(own, system_id(system)), loans);
  });
}

fxs_status fxs_particle_system_particles(fxs_world world, fxs_particle_system system, fxs_particle_state* out,
                                         uint32_t out_size, uint32_t capacity, uint32_t* total) {
  return read_world(world, [&](const World& own) {
    write_list(Output{out, out_size, capacity}, total, particles(own, system_id(system)));
  });
}

fxs_status fxs_particle_system_links(fxs_world world, fxs_particle_system system, fxs_particle_link* out,
                                     uint32_t out_size, uint32_t capacity, uint32_t* total) {
  return read_world(world, [&](const World& own) {
    thread_local Loans loans;
    write_records(Output{out, out_size, capacity}, total, particle_links(own, system_id(system)), loans);
  });
}

fxs_status fxs_particle_system_near(fxs_world world, fxs_particle_system system, const fxs_vec2* center,
                                    fxs_fixed radius, fxs_particle* out, uint32_t capacity, uint32_t* total) {
  return read_world(world, [&](const World& own) {
    thread_local std::vector<ParticleId> found;
    particles_near(own, system_id(system), from_c(required(center, "center")), from_c(radius), found);
    write_list(Output{out, sizeof *out, capacity}, total, found);
  });
}
