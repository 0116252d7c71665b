namespace Fixstep.Tests
{
    /// <summary>The first game of docs/csharp.md.</summary>
    internal static class FirstGame
    {
        public static string Play(string replayPath)
        {
            using var world = new World(Preset.Flick);
            using var recorder = new Recorder(world, replayPath);

            var disc = Shape.Circle(Fixed.Parse("0.4"));
            BodyId striker = world.Add(new BodyDef { Position = new Vec2(0, -3), Shape = disc });
            world.Add(new BodyDef { Position = new Vec2(Fixed.Ratio(1, 10), 2), Shape = disc });
            world.SetVelocity(striker, new Vec2(0, 12));
            world.RunUntilSettled();

            recorder.Finish();
            return world.Hash.ToString("x16", null);
        }
    }
}
