namespace Fixstep.Tests
{
    internal static class ParticleTests
    {
        public static void ARopeHangsAndIsCut()
        {
            using var world = new World(Preset.Rigid);
            ParticleSystemId rope = world.AddParticleSystem(new ParticleSystemDef
            {
                Settings = new ParticleSettings { LinearDamping = 2 },
                Rope = new ParticleRope { From = new Vec2(0, 4), To = new Vec2(3, 4), Segments = 3 },
                Pins = new[] { new Pin { Particle = new ParticleId(0) } },
            });
            world.RunUntilSettled();
            var particles = new ParticleState[4];
            world.GetParticles(rope, particles);
            world.Apply(Command.RemoveLink(rope, particles[1].Id, particles[2].Id));

            Expect.True(particles[0].Pinned && particles[3].Alive && !particles[3].Pinned, "one end is held");
            Expect.True(System.Math.Abs(particles[3].Position.Y.ToDouble() - 1) < 0.01, "the other is 3 below it");
            var links = new ParticleLink[3];
            Expect.Equal(world.GetParticleLinks(rope, links), 2);
            Expect.Equal((links[1].A.Index, links[1].Length), (2, 1));
            var near = new ParticleId[4];
            Expect.Equal(world.GetParticlesNear(rope, new Vec2(0, 0), Fixed.Ratio(5, 2), near), 2);
            Expect.Equal(near[0], particles[2].Id);
        }

        public static void SystemsAndParticlesComeAndGo()
        {
            using var world = new World();
            Attractor[] attractors = { new() { Strength = 2 }, new() { Strength = 3, Radius = 4 } };
            var given = new ParticleSettings { Name = "spray", Attractors = attractors };
            ParticleSystemId spray = world.AddParticleSystem(new ParticleSystemDef { Settings = given });
            var systems = new ParticleSystemId[1];
            Expect.Equal((world.GetParticleSystems(systems), world.FindParticleSystem("spray")), (1, systems[0]));
            ParticleSettings settings = world.GetParticleSettings(spray);
            Expect.Equal((settings.Name, settings.Iterations), ("spray", 16U));
            Expect.Equal((settings.Attractors[0].Radius, settings.Attractors[1].Radius), (null, 4));

            ParticleId old = world.AddParticle(spray, default);
            world.Apply(Command.RemoveParticle(spray, old));
            ParticleId young = world.AddParticle(spray, default);
            Expect.Equal((world.ContainsParticle(spray, old), world.ContainsParticle(spray, young)), (false, true));
            world.Apply(Command.RemoveParticleSystem(spray));
            Expect.True(!world.ContainsParticleSystem(spray), "it is gone");
            var refusal = Expect.Throws<FixstepException>(() => world.GetParticleSettings(spray));
            Expect.Equal(refusal.Status, Status.StaleHandle);
        }
    }
}
