using System;

namespace Fixstep
{
    // Other changes to particles are commands. A call that fills a span returns how many answers there are, which may
    // be more than it holds.
    public sealed unsafe partial class World
    {
        public ParticleSystemId AddParticleSystem(in ParticleSystemDef system)
        {
            using var arena = Arena.Open();
            NativeParticleSystemDef native = system.ToNative(arena);
            ParticleSystemId added;
            Check(Native.fxs_world_add_particle_system(Handle, &native, &added));
            return added;
        }

        public ParticleId AddParticle(ParticleSystemId system, in ParticleDef particle)
        {
            using var arena = Arena.Open();
            NativeParticleDef native = particle.ToNative(arena);
            ParticleId added;
            Check(Native.fxs_world_add_particle(Handle, system.Bits, &native, &added));
            return added;
        }

        /// <summary>Ordered by index.</summary>
        public int GetParticleSystems(Span<ParticleSystemId> systems)
        {
            uint total;
            fixed (ParticleSystemId* first = systems)
                Check(Native.fxs_world_particle_systems(Handle, first, (uint)systems.Length, &total));
            return (int)total;
        }

        /// <summary>The null handle if there is none.</summary>
        public ParticleSystemId FindParticleSystem(string name)
        {
            using var arena = Arena.Open();
            ParticleSystemId system;
            Check(Native.fxs_world_find_particle_system(Handle, arena.Copy(name), &system));
            return system;
        }

        public bool ContainsParticleSystem(ParticleSystemId system)
        {
            byte exists;
            Check(Native.fxs_particle_system_exists(Handle, system.Bits, &exists));
            return exists != 0;
        }

        public bool ContainsParticle(ParticleSystemId system, ParticleId particle)
        {
            byte exists;
            Check(Native.fxs_particle_exists(Handle, system.Bits, particle.Bits, &exists));
            return exists != 0;
        }

        public ParticleSettings GetParticleSettings(ParticleSystemId system)
        {
            var native = new NativeParticleSettings { Size = (uint)sizeof(NativeParticleSettings) };
            Check(Native.fxs_particle_system_settings(Handle, system.Bits, &native));
            return native.ToValue();
        }

        /// <summary>One for each index, so those of removed particles are there too, with Alive false.</summary>
        public int GetParticles(ParticleSystemId system, Span<ParticleState> particles)
        {
            uint total, size = (uint)sizeof(ParticleState), room = (uint)particles.Length;
            fixed (ParticleState* first = particles)
                Check(Native.fxs_particle_system_particles(Handle, system.Bits, first, size, room, &total));
            return (int)total;
        }

        /// <summary>In the order of creation.</summary>
        public int GetParticleLinks(ParticleSystemId system, Span<ParticleLink> links)
        {
            using var arena = Arena.Open();
            NativeParticleLink* native = arena.Allocate<NativeParticleLink>(links.Length);
            uint total, size = (uint)sizeof(NativeParticleLink);
            Check(Native.fxs_particle_system_links(Handle, system.Bits, native, size, (uint)links.Length, &total));
            for (int i = 0; i < Math.Min(links.Length, total); i++) links[i] = native[i].ToValue();
            return (int)total;
        }

        /// <summary>The particles whose centers are within the radius, ordered by index.</summary>
        public int GetParticlesNear(ParticleSystemId system, Vec2 center, Fixed radius, Span<ParticleId> found)
        {
            uint total, room = (uint)found.Length;
            fixed (ParticleId* first = found)
                Check(Native.fxs_particle_system_near(Handle, system.Bits, &center, radius.Raw, first, room, &total));
            return (int)total;
        }
    }
}
