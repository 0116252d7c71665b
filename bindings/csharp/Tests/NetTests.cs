using System;
using System.IO;
using System.Linq;

namespace Fixstep.Tests
{
    internal static class NetTests
    {
        /// <summary>A made-up frame, so that no timeout depends on this machine's speed.</summary>
        private const double Elapsed = 0.01;

        public static void PlayersComeBackToARestartedServer()
        {
            string folder = Directory.CreateDirectory(Path.GetTempPath() + Path.GetRandomFileName()).FullName;
            SavingServer Start(ushort port) => new(LocalMatch.MakeWorld(), new PushGame(),
                new LockstepOptions { Seats = new LockstepSeat[2], LastTick = 80 }, folder, port);
            SavingServer server = Start(0);
            ushort port = server.Listener.Port.Value;
            Expect.Equal(server.Listener.WebSocketPort, null);
            NetClient[] clients = new uint[] { 0, 1 }.Select(seat => new NetClient(
                new LockstepSession(new World(), new PushGame(), new() { Token = server.Host.GetToken(seat) }),
                new NetClientOptions { Address = $"127.0.0.1:{port}", Patience = TimeSpan.FromMinutes(1) })).ToArray();

            PlayUntil(() => server.Host.World.Tick >= 40, server, clients);
            (ulong, ulong) killedAt = (server.Host.World.Tick, server.Host.World.Hash);
            server.Dispose();
            server = Start(port);
            Expect.Equal((server.Host.World.Tick, server.Host.World.Hash), killedAt);
            PlayUntil(() => clients.All(client => client.Done) && !server.Listener.Delivering, server, clients);

            foreach (NetClient client in clients)
            {
                Expect.Equal(client.Status, ClientStatus.Closed, client.Reason);
                Expect.Equal(client.Session.World.Hash, server.Host.World.Hash);
                Expect.Equal(((PushGame)client.Session.Game).Pushes, ((PushGame)server.Host.Game).Pushes);
                client.Dispose();
            }
            server.Dispose();
            Expect.Succeeds("FIXSTEP", $"verify --require-complete \"{folder}/match.replay\"");
            Directory.Delete(folder, true);
        }

        public static void TheWrongKeyFailsAndBadOptionsThrow()
        {
            using var listener = new NetListener(new ListenOptions { Port = 0, MaxPlayers = 1 });
            Expect.True(listener.MakeToken().EndsWith("@" + listener.Key, StringComparison.Ordinal), "it holds the key");
            using var session = new LockstepSession(new World(), new LockstepGame());
            var options = new NetClientOptions { Address = $"127.0.0.1:{listener.Port}", ServerKey = new('0', 32) };
            using (var client = new NetClient(session, options))
            {
                while (!client.Done)
                {
                    listener.Receive(TimeSpan.FromMilliseconds(1));
                    client.Receive();
                }
                Expect.True(client.Reason.Contains("not the expected one"), client.Reason);
            }
            Expect.Equal(listener.TakeWarnings().Count, 0);

            options.ServerKey = "short";
            string message = Expect.Throws<FixstepException>(() => new NetClient(session, options).Dispose()).Message;
            Expect.True(message.StartsWith("server_key: ", StringComparison.Ordinal), message);
            var neither = new ListenOptions { WebSocketOnly = true };
            Expect.Throws<FixstepException>(() => new NetListener(neither).Dispose());
        }

        private static void PlayUntil(Func<bool> done, SavingServer server, NetClient[] clients)
        {
            var input = new PlayerInput { Bytes = new byte[] { 1 } };
            for (int frame = 0; !done(); frame++)
            {
                Expect.True(frame < 30_000, "the match goes on");
                foreach (NetClient client in clients)
                {
                    client.Receive();
                    for (uint due = client.Session.TicksDue(Elapsed); due > 0; due--) client.Session.Advance(input);
                    client.Session.Update(Elapsed);
                    client.Send();
                }
                server.Update(Elapsed);
            }
        }
    }
}
