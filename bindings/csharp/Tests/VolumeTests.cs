using System;
using System.Linq;

namespace Fixstep.Tests
{
    internal static class VolumeTests
    {
        private static readonly FixedQuaternion QuarterAboutX = new(1, 0, 0, 1);
        private static readonly Vec3[] RoofPoints = { new(0, 0, 2), new(4, 0, 2), new(0, 4, 2) };
        private static readonly int[] RoofIndices = { 0, 1, 2 };
        private static readonly Ray3[] Rays =
        {
            new(new Vec3(0, 0, 0), new Vec3(16, 0, 0)),
            new(new Vec3(0, 0, 5), new Vec3(16, 0, 5)),
        };

        public static void AHillHidesOneUnitFromAnother()
        {
            using var world = new World(Preset.Crowd);
            using var hill = new Heightmap(cell: 10, columns: 3, new Fixed[] { 0, 4, 0, 0, 4, 0 });
            world.Add(new BodyDef { Type = BodyType.Static, Volumes = new[] { Volume.FromHeightmap(hill) } });

            bool hidden = world.RayCastAny3(new Ray3(new Vec3(0, 5, 2), new Vec3(20, 5, 2)));
            world.GroundUnder(new Vec3(5, 1, 100), out GroundHit ground);
            FixedQuaternion tilt = FixedQuaternion.Between(new Vec3(0, 0, 1), ground.Normal);

            Expect.True(hidden, "the hill is in the way");
            Expect.Near(ground.Height, 2);
            Near(tilt.Rotate(new Vec3(0, 0, 1)), -0.4 / Math.Sqrt(1.16), 0, 1 / Math.Sqrt(1.16));
            Expect.True(!world.GroundUnder(new Vec3(30, 1, 100), out _), "there is no ground past the edge");
            var heights = new Fixed[2];
            Expect.Equal((hill.Cell, hill.Columns, hill.Rows, hill.GetHeights(heights), heights[1]), (10, 3, 2, 6, 4));
        }

        public static void RaysTakeFiltersAndSmallSpans()
        {
            using World world = Yard(out BodyId ball, out BodyId crate);
            var hits = new Hit3[2];
            world.RayCast3(Rays, hits);
            Expect.Equal((hits[0].Volume.Body, hits[0].Fraction, hits[1].IsMiss), (ball, Fixed.Ratio(1, 4), true));
            Expect.True(world.RayCast3(Rays[0], out Hit3 hit, new QueryFilter { Ignore = ball }), "it hits");
            Expect.Equal(hit.Volume.Body, crate);
            Near(hit.Point, 8, 0, 0);
            Expect.Equal((world.RayCastAll3(Rays[0], hits.AsSpan(1)), hits[1].Volume.Body), (2, ball));
            var any = new bool[2];
            world.RayCastAny3(Rays, any);
            Expect.Equal((any[0], any[1]), (true, false));
            Expect.Throws<ArgumentException>(() => world.RayCastAny3(Rays, new bool[1]));
        }

        public static void ProbesTakeTheirPose()
        {
            using World world = Yard(out _, out BodyId crate);
            var rod = Volume.Capsule(4, Fixed.Ratio(1, 2));
            Vec3 above = new(9, 0, 10), center = new(9, 0, 0);
            world.ShapeCast3(rod, new Transform3(above), center, out Hit3 upright);
            world.ShapeCast3(rod, new Transform3(above, QuarterAboutX), center, out Hit3 lying);
            Expect.Near(upright.Fraction, 0.5);
            Expect.Near(lying.Fraction, 0.65);
            var found = new Hit3[2];
            Expect.Equal(world.Overlap3(Volume.Sphere(2), new Transform3(new Vec3(9, 0, 4)), found), 1);
            Expect.Equal(found[0].Volume.Body, crate);
            Expect.Near(found[0].Depth, 1);
        }

        public static void ATiltTurnsTheVolumesAndIsDrawn()
        {
            using World world = Yard(out _, out BodyId crate);
            using var interpolator = new Interpolator(world);
            world.Set(crate, new BodyDef { Tilt = QuarterAboutX });
            world.GroundUnder(new Vec3(9, 0, 9), out GroundHit top);
            Expect.Near(top.Height, 2);
            Expect.Near(world.GetState(crate).Tilt.X, Math.Sqrt(0.5));
            Near(world.GetTransform3(crate).Rotation.Rotate(new Vec3(0, 1, 0)), 0, 0, 1);
            world.Step();
            var poses = new FullPose[2];
            Expect.Equal(interpolator.Sample(Fixed.Ratio(1, 2), UpAxis.Y, poses), 2);
            Expect.Near(Fixed.FromDouble(poses[1].Rotation.X), -Math.Sin(Math.PI / 8));
            Expect.Equal(interpolator.GetFullPose(crate, Fixed.Ratio(1, 2), UpAxis.Z).Rotation.X, -poses[1].Rotation.X);
        }

        public static void AMeshThatIsReadBackOutlivesAllElse()
        {
            FixedMesh first, second;
            Command recorded;
            using (var world = new World())
            using (var recorder = new Recorder(world))
            {
                BodyId house;
                using (var roof = new FixedMesh(RoofPoints, RoofIndices))
                    house = world.Add(Holding(0, Volume.FromMesh(roof)));
                first = world.GetDefinition(house).Volumes[0].Mesh;
                second = world.GetDefinition(house).Volumes[0].Mesh;
                world.Step();
                recorder.Finish();
                using var player = new ReplayPlayer(recorder.ToArray());
                recorded = player.GetCommands(0)[0].Command;
            }
            Expect.Equal(first.Hash, second.Hash);
            second.Dispose();
            var (points, indices) = (new Vec3[3], new int[3]);
            Expect.Equal((first.GetPoints(points), first.GetIndices(indices)), (3, 3));
            Expect.True(points.SequenceEqual(RoofPoints) && indices.SequenceEqual(RoofIndices), "it is the same");

            using var other = new World();
            Expect.Throws<ObjectDisposedException>(() => other.Add(Holding(0, Volume.FromMesh(second))));
            other.Apply(recorded);
            Expect.True(other.GroundUnder(new Vec3(1, 1, 9), out GroundHit ground) && ground.Height == 2, "it is there");
        }

        public static void BadInputIsRefusedByName()
        {
            using var world = new World();
            using var roof = new FixedMesh(RoofPoints, RoofIndices);
            int[] negative = { 0, 1, -1 };
            Refused("triangles[0]", () => new FixedMesh(RoofPoints, negative).Dispose());
            Refused("heights", () => new Heightmap(1, 2, new Fixed[5]).Dispose());
            Refused("volumes[0].mesh", () => world.Add(Holding(0, Volume.FromMesh(null))));
            Refused("convex", () => world.Overlap3(Volume.FromMesh(roof), new Transform3(default), default));
            Expect.Equal(world.BodyCount, 0);
        }

        public static void QueriesMakeNoGarbage()
        {
            using World world = Yard(out _, out _);
            var hits = new Hit3[2];
            var hull = Volume.ConvexHull(RoofPoints);
            long before = 0;
            for (int round = 0; round < 100; round++)
            {
                if (round == 10) before = GC.GetAllocatedBytesForCurrentThread();
                world.RayCast3(Rays, hits);
                world.RayCastAny3(Rays[0]);
                world.GroundUnder(Rays[1].To, out _);
                world.ShapeCast3(hull, new Transform3(Rays[0].From), Rays[0].To, out _);
            }
            Expect.Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0);
        }

        public static void VectorsAndRotationsFollowArithmetic()
        {
            Vec3 a = new(2, 3, 6), b = new(1, -4, 8), up = new(0, 0, 1);
            Expect.Equal((a.Length, Vec3.Dot(a, b), Vec3.Distance(a, a + b)), (7, 38, 9));
            Expect.Equal(Vec3.Cross(a, b), new Vec3(48, -10, -11));
            Expect.Equal(a.Normalized(), new Vec3(Fixed.Ratio(2, 7), Fixed.Ratio(3, 7), Fixed.Ratio(6, 7)));
            Expect.Equal(Vec3.Lerp(a, -b, Fixed.Ratio(1, 2)), (a - b) / 2);
            var quarter = FixedQuaternion.FromAxisAngle(up, Fixed.Pi / 2);
            Near((quarter * QuarterAboutX).Rotate(new Vec3(4, 5, 6)), 6, 4, 5);
            Near(quarter.Inverse().Rotate(a), 3, -2, 6);
            Expect.Near(FixedQuaternion.Slerp(FixedQuaternion.Identity, quarter, Fixed.Ratio(2, 3)).Z, 0.5);
            Expect.Equal(new FixedQuaternion(0, 0, 0, 2).Normalized(), FixedQuaternion.Identity);
        }

        private static BodyDef Holding(Fixed x, Volume volume) =>
            new() { Type = BodyType.Static, Position = new Vec2(x, 0), Volumes = new[] { volume } };

        private static World Yard(out BodyId ball, out BodyId crate)
        {
            var world = new World();
            ball = world.Add(Holding(5, Volume.Sphere(1)));
            crate = world.Add(Holding(9, Volume.Box(new Vec3(2, 4, 6))));
            return world;
        }

        private static void Near(Vec3 got, double x, double y, double z) =>
            Expect.Near(Vec3.Distance(got, new Vec3(Fixed.FromDouble(x), Fixed.FromDouble(y), Fixed.FromDouble(z))), 0);

        private static void Refused(string words, Action action)
        {
            string message = Expect.Throws<FixstepException>(action).Message;
            Expect.True(message.Contains(words), message);
        }
    }
}
