namespace Fixstep.Tests
{
    internal static class Character3Tests
    {
        public static void ItWalksAndJumpsUnderItsOwnGravity()
        {
            using var world = new World();
            BodyId floor = world.Add(new BodyDef
            {
                Type = BodyType.Static,
                Elevation = -2,
                Volumes = new[] { Volume.Box(new Vec3(40, 40, 2)) },
            });
            BodyId body = world.Add(new BodyDef { Type = BodyType.Kinematic, Volumes = new[] { Volume.Sphere(1) } });
            Expect.True(world.GetVolumeStamp(body) != world.GetVolumeStamp(floor), "they look different");
            var hero = new Character3(body, gravity: 10);
            void Play(int ticks, CharacterInput3 input)
            {
                for (int tick = 0; tick < ticks; tick++)
                {
                    world.DriveCharacter3(ref hero, input);
                    world.Step();
                }
                world.FindGround3(ref hero);
            }

            Play(30, new CharacterInput3 { Walk = new Vec2(2, 4) });
            Expect.Equal((hero.Ground, hero.GroundNormal), (floor, new Vec3(0, 0, 1)));
            Expect.Near(world.GetState(body).Position.Y, 2);
            Character3 saved = hero;
            Play(15, new CharacterInput3 { Jump = 5 });
            Expect.True(!hero.Grounded && saved.Grounded, "only the copy is on the ground");
            Expect.Near(hero.Velocity.Z, 2.5);
            hero.Gravity = null;
            Play(6, default);
            Expect.Near(hero.Velocity.Z, 2.5 - 0.981);
        }
    }
}
