using System;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Text;
using static Fixstep.Tests.GameTests;

namespace Fixstep.Tests
{
    internal static class WorldTests
    {
        private const string TwinScene = @"{'format': 'fixstep-scene', 'version': 1,
            'world': {'preset': 'rigid', 'tick_rate': 30, 'sleep': false, 'friction_mixing': 'max',
                      'restitution_override': 0.25, 'bounds': {'min': [-50, -60], 'max': [70, 80], 'mode': 'eject'}},
            'defaults': {'mass': 3},
            'bodies': [
              {'name': 'cart', 'key': 9, 'position': [0, 5], 'angular_velocity': 1, 'category': 2, 'shapes': [
                {'type': 'capsule', 'length': 4, 'radius': 1, 'tag': 5, 'friction': 0},
                {'type': 'polygon', 'points': [[0, 0], [2, 0], [0, 2]], 'offset': [1, 1], 'sensor': true}]},
              {'name': 'wheel', 'position': [4, 5], 'shape': {'type': 'circle', 'radius': 1}},
              {'type': 'static', 'shape': {'type': 'chain', 'points': [[-9, 0], [9, 0], [0, 30]], 'loop': true}}],
            'joints': [{'name': 'axle', 'type': 'revolute', 'a': 'cart', 'b': 'wheel', 'anchor_a': [4, 0],
                        'lower': -1, 'upper': 2, 'motor_speed': 3, 'max_motor_force': 4}]}";

        public static void ADensityGivesTheMass()
        {
            using var world = new World();
            BodyId crate = world.Add(new BodyDef { Shape = Shape.Box(2, 3), Density = 4 });
            Expect.Equal(Math.Round(world.GetMass(crate).ToDouble(), 5), 24.0);
        }

        public static void DefinitionsMeanWhatAScenesDo()
        {
            using var scene = new ScenePlayer(Encoding.UTF8.GetBytes(TwinScene.Replace('\'', '"')));
            using World world = MakeTwin();
            for (int tick = 0; tick < 10; tick++)
            {
                world.Step();
                scene.Step();
                Expect.Equal(world.Hash, scene.World.Hash, world.FirstDifference(scene.World)?.Field);
            }
        }

        public static void WhatIsReadBackMakesTheSameWorld()
        {
            using World world = MakeTwin();
            using var copy = new World(world.Settings);
            var bodies = new BodyId[world.BodyCount];
            var joints = new JointId[1];
            Expect.Equal((world.GetBodies(bodies), world.GetJoints(joints)), (3, 1));
            copy.AddAll(bodies.Select(body => world.GetDefinition(body)).ToArray(), new BodyId[3]);
            copy.Apply(Command.AddJoint(world.GetDefinition(joints[0])));
            Expect.Equal(copy.Hash, world.Hash, copy.FirstDifference(world)?.Field);

            JointId axle = copy.FindJoint("axle");
            JointDef definition = copy.GetDefinition(axle);
            definition.Lower = definition.Upper = null;
            copy.ReplaceJoint(axle, definition);
            Expect.Equal(copy.GetDefinition(axle).Upper, null);
            copy.Step();
            Expect.Near(copy.GetReaction(axle).Torque, 4);
            copy.Remove(axle);
            Expect.True(world.Contains(axle) && !copy.Contains(axle), "only the copy lost its joint");
            var cleared = new WorldSettings { Bounds = default(WorldBounds), ClearRestitutionOverride = true };
            copy.Apply(Command.SetWorld(cleared));
            Expect.Equal((copy.Settings.Bounds.Value.Mode, copy.Settings.RestitutionOverride), (BoundsMode.None, null));
        }

        public static void QueriesAndBatches()
        {
            using var world = new World();
            BodyId[] row = { world.Add(Disc(0, 0)), world.Add(Disc(4, 0)) };
            Ray2[] rays = { new(new Vec2(-5, 0), new Vec2(11, 0)), new(new Vec2(0, 5), new Vec2(9, 5)) };
            var hits = new Hit[2];
            world.RayCast(rays, hits, new QueryFilter { Ignore = row[0] });
            Expect.Equal((hits[0].Shape.Body, hits[1].IsMiss), (row[1], true));
            Expect.Near(hits[0].Fraction, 0.5);
            Expect.Equal(world.RayCastAll(rays[0], hits.AsSpan(0, 1)), 2);
            var above = new Transform2(new Vec2(4, 10));
            Expect.True(world.ShapeCast(Shape.Box(2, 2), above, new Vec2(4, 0), out Hit hit), "a hit");
            Expect.Near(hit.Fraction, 0.8);
            Expect.Equal(world.OverlapPoint(new Vec2(4, 0), default), 1);
            var near = new Neighbor[3];
            Expect.Equal(world.Nearest(new Vec2(-3, 0), 7, near), 2);
            Expect.Near(near[1].Distance, 6);
            NearestSearch[] searches = { new(new Vec2(-3, 0), 7), new(new Vec2(-3, 0), 7, ignore: row[0]) };
            var batch = new Neighbor[4];
            world.Nearest(searches, batch, each: 2);
            Expect.Equal((batch[0].Shape.Body, batch[1].Shape.Body), (row[0], row[1]));
            Expect.Equal((batch[2].Shape.Body, batch[3].Shape.Body.IsNull), (row[1], true));
            var path = new PathPoint[4];
            world.PredictShot(row[0], new Vec2(240, 0), 1, path);
            Expect.Equal(path[1].Hit, row[1]);

            world.SetVelocities(row, new[] { new Vec2(0, 60), default });
            world.Step();
            var exact = new Transform2[2];
            var floats = new FloatTransform[2];
            var states = new BodyState[2];
            world.GetTransforms(row, exact);
            world.GetTransforms(row, floats);
            world.GetStates(row, states);
            Expect.Near(exact[0].Position.Y, 1);
            Expect.Equal((floats[1].X, states[1].Enabled, world.GetMovedBodies(default)), (4, true, 1));
            Figure[] figures = world.Draw(DrawOptions.Shapes, out ReadOnlySpan<double> points).ToArray();
            Expect.Equal((figures.Length, figures[1].Kind), (2, FigureKind.Circle));
            Expect.Equal(points.ToArray()[2 * figures[1].FirstPoint], 4);
        }

        public static void AProfileCountsAndTimesAStep()
        {
            using var world = new World();
            world.SetVelocity(world.Add(Disc(0, 0)), new Vec2(120, 0));
            world.Add(Disc(3, 0));
            using World plain = world.Clone();
            world.SetProfiling(true);
            world.Step();
            plain.Step();
            StepProfile profile = world.Profile;
            Expect.Equal((profile.AwakeBodies, profile.Pairs, profile.Impacts), (2UL, 1UL, 1UL));
            Expect.True(profile.TotalNs > 0 && profile.TotalNs >= profile.CollideNs, "it was timed");
            Expect.Equal((plain.Hash, plain.Profile.TotalNs), (world.Hash, 0UL));
        }

        public static void ACharacterStepsOntoACrate()
        {
            using var world = new World(Preset.Rigid);
            world.Add(new BodyDef { Type = BodyType.Static, Position = new Vec2(0, -1), Shape = Shape.Box(40, 2) });
            BodyId crate = world.Add(new BodyDef { Position = new Vec2(5, 1), Shape = Shape.Box(6, 2) });
            var body = new BodyDef { Position = new Vec2(0, 1), Shape = Shape.Circle(1), Response = Response.Slide };
            var hero = new Character(world.Add(body), stepHeight: 3);
            for (int tick = 0; tick < 60; tick++)
            {
                world.DriveCharacter(ref hero, new CharacterInput { Walk = 5 });
                world.Step();
            }
            world.FindGround(ref hero);
            Expect.Equal(hero.Ground, crate);
        }

        public static void ACharacterStandsAndJumps()
        {
            using var world = new World(Preset.Rigid);
            BodyId floor = world.Add(Floor);
            var hero = new Character(world.Add(new BodyDef { Shape = Shape.Circle(1), Response = Response.Slide }));
            for (int tick = 0; tick < 30; tick++)
            {
                world.DriveCharacter(ref hero, new CharacterInput { Walk = 2 });
                world.Step();
            }
            Expect.Equal((hero.Ground, hero.GroundNormal), (floor, new Vec2(0, 1)));
            Expect.Near(world.GetState(hero.Body).Position.X, 1);
            world.DriveCharacter(ref hero, new CharacterInput { Jump = 5 });
            world.Step();
            world.FindGround(ref hero);
            Expect.True(!hero.Grounded && world.GetContacts(hero.Body, default) == 0, "it is in the air");
        }

        public static void MistakesAreExceptionsThatSayWhy()
        {
            var world = new World();
            BodyId body = world.Add(new BodyDef { Name = "\u0444\u0438\u0448\u043a\u0430" });
            var refusal = Expect.Throws<FixstepException>(() => world.Set(body, new BodyDef { Mass = -1 }));
            Expect.True(refusal.Status == Status.OutOfRange && refusal.Message.Contains("mass: "), refusal.Message);
            Expect.Equal(world.GetName(body), "\u0444\u0438\u0448\u043a\u0430");
            Expect.Throws<ArgumentException>(() => world.Add(new BodyDef { Name = "a\0b" }));
            Expect.Throws<ArgumentException>(() => world.GetTransforms(new[] { body }, Array.Empty<Transform2>()));
            Expect.Throws<ArgumentNullException>(() => _ = new Recorder(null));
            world.Remove(body);
            Expect.True(!world.Contains(body), "it is gone");
            Expect.Equal(Expect.Throws<FixstepException>(() => world.GetState(body)).Status, Status.StaleHandle);
            world.Dispose();
            world.Dispose();
            Expect.Throws<ObjectDisposedException>(world.Step);
        }

        public static void FinalizersMayRunWhileAWorldSteps()
        {
            using var world = new World();
            for (int round = 0; round < 20; round++)
            {
                AbandonRecorders(world);
                GC.Collect();
                for (int tick = 0; tick < 10; tick++) world.Step();
            }
            GC.WaitForPendingFinalizers();
            Expect.Equal(world.Tick, 200UL);
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        private static void AbandonRecorders(World world)
        {
            for (int i = 0; i < 10; i++) _ = new Recorder(world);
        }

        private static World MakeTwin()
        {
            var world = new World(new WorldSettings
            {
                Preset = Preset.Rigid,
                TickRate = 30,
                Sleep = false,
                FrictionMixing = Mixing.Max,
                RestitutionOverride = Fixed.Ratio(1, 4),
                Bounds = new WorldBounds { Min = new Vec2(-50, -60), Max = new Vec2(70, 80), Mode = BoundsMode.Eject },
                Defaults = new BodyDef { Mass = 3 },
            });
            Shape hull = Shape.Capsule(4, 1), sail = Shape.Polygon(new Vec2(0, 0), new Vec2(2, 0), new Vec2(0, 2));
            (hull.Tag, hull.Friction, sail.Offset, sail.Sensor) = (5, 0, new Vec2(1, 1), true);
            BodyId cart = world.Add(new BodyDef
            {
                Name = "cart",
                Key = 9,
                Position = new Vec2(0, 5),
                AngularVelocity = 1,
                Category = 2,
                Shapes = new[] { hull, sail },
            });
            BodyId wheel = world.Add(Disc(4, 5));
            world.Set(wheel, new BodyDef { Name = "wheel" });
            Vec2[] corners = { new(-9, 0), new(9, 0), new(0, 30) };
            world.Add(new BodyDef { Type = BodyType.Static, Shape = Shape.Chain(corners, loop: true) });
            world.AddJoint(new JointDef
            {
                Name = "axle",
                Type = JointType.Revolute,
                A = cart,
                B = wheel,
                AnchorA = new Vec2(4, 0),
                Lower = -1,
                Upper = 2,
                MotorSpeed = 3,
                MaxMotorForce = 4,
            });
            return world;
        }
    }
}
