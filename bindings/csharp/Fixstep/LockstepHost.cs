using System;

namespace Fixstep
{
    public readonly struct SeatStatus
    {
        internal SeatStatus(in NativeSeatStatus c) => (Connected, Connection, InputDelay, FilledIn, Link) =
            (c.Connected != 0, c.Connection, c.InputDelay, c.FilledIn, c.Link);

        public bool Connected { get; }
        /// <summary>While it is connected.</summary>
        public uint Connection { get; }
        public uint InputDelay { get; }
        /// <summary>How many of the seat's inputs have missed the deadline.</summary>
        public ulong FilledIn { get; }
        public LinkStats Link { get; }
    }

    public readonly struct SpectatorStatus
    {
        internal SpectatorStatus(in NativeSpectatorStatus c) => (Connection, Link) = (c.Connection, c.Link);

        public uint Connection { get; }
        public LinkStats Link { get; }
    }

    /// <summary>
    /// The authority of a match: it orders the inputs, plays them, and checks the players' hashes against its own.
    /// Connections are numbers of the caller's choice.
    /// </summary>
    public sealed unsafe class LockstepHost : PolledObject
    {
        private readonly PacketList packets = new();
        private readonly LockstepOptions options;
        private Func<bool> mayPlay;

        public LockstepHost(World world, LockstepGame game, in LockstepOptions options) : base(world, game)
        {
            this.options = options;
            ReadOnlySpan<byte> state = game.Save();
            using var arena = Arena.Open();
            NativeHostOptions native = options.ToNative(arena);
            ulong made;
            fixed (byte* bytes = &Native.Start(state))
                Check(Native.fxs_host_create(world.Handle, &native, bytes, (nuint)state.Length, &made));
            Handle = made;
        }

        public bool Started => Info().Started != 0;
        public bool Finished => Info().Finished != 0;
        public bool Paused => Info().Paused != 0;
        public uint PlayerCount => Info().PlayerCount;
        public uint ConnectedPlayers => Info().ConnectedPlayers;
        /// <summary>In a turn-based match: the seat that may move now, AnySeat or NoSeat.</summary>
        public uint Turn => Info().Turn;
        /// <summary>The longest message that the host would take now.</summary>
        public ulong MaxMessageBytes => Info().MaxMessageBytes;
        /// <summary>Changes whenever the bytes of SaveSeats do.</summary>
        public ulong SeatsRevision => Info().SeatsRevision;

        /// <summary>Safe for untrusted bytes. A connection that breaks the rules is refused.</summary>
        public void Receive(uint connection, ReadOnlySpan<byte> message)
        {
            fixed (byte* bytes = &Native.Start(message))
                Check(Native.fxs_host_receive(Handle, connection, bytes, (nuint)message.Length));
        }

        /// <summary>Says that a connection has closed. Its seat can be claimed again.</summary>
        public void Disconnect(uint connection) => Check(Native.fxs_host_disconnect(Handle, connection));

        /// <summary>
        /// Plays each tick whose inputs are in or late, and makes the packets that are due. If the game throws, the
        /// next call tries that tick again. mayPlay is asked before each; false leaves the rest for a later call.
        /// </summary>
        public void Update(double elapsedSeconds, Func<bool> mayPlay = null)
        {
            Check(Native.fxs_host_update(Handle, elapsedSeconds));
            this.mayPlay = mayPlay;
            Serve();
        }

        /// <summary>Ends the match at the present tick.</summary>
        public void Finish() => Check(Native.fxs_host_finish(Handle));

        /// <summary>Ends a match that cannot go on. Each session becomes Refused, with this reason.</summary>
        public void Abandon(string reason)
        {
            using var arena = Arena.Open();
            Check(Native.fxs_host_abandon(Handle, arena.Copy(reason)));
        }

        public void Pause() => Check(Native.fxs_host_pause(Handle));
        public void Resume() => Check(Native.fxs_host_resume(Handle));

        /// <summary>Sends a seat's player away, and closes the seat until HandOver.</summary>
        public void Kick(uint player, string reason)
        {
            using var arena = Arena.Open();
            Check(Native.fxs_host_kick(Handle, player, arena.Copy(reason)));
        }

        public void KickSpectator(uint connection, string reason)
        {
            using var arena = Arena.Open();
            Check(Native.fxs_host_kick_spectator(Handle, connection, arena.Copy(reason)));
        }

        /// <summary>Sends a seat's player away, and returns the seat's new token. Null makes a random one.</summary>
        public string HandOver(uint player, string token = null)
        {
            using var arena = Arena.Open();
            Check(Native.fxs_host_hand_over(Handle, player, arena.Copy(token)));
            return GetToken(player);
        }

        /// <summary>The seat's present token, or with NoSeat the spectators'.</summary>
        public string GetToken(uint player)
        {
            byte* token;
            Check(Native.fxs_host_token(Handle, player, &token));
            return Native.Text((ulong)token);
        }

        public void SetInputDelay(uint player, uint ticks) =>
            Check(Native.fxs_host_set_input_delay(Handle, player, ticks));

        /// <summary>Gives every machine these bytes in HostOrders: from the director in its tick, else next.</summary>
        public void SendOrder(ReadOnlySpan<byte> order)
        {
            fixed (byte* bytes = &Native.Start(order))
                Check(Native.fxs_host_send_order(Handle, bytes, (nuint)order.Length));
        }

        /// <summary>Adds the inputs and the game's state to a recording of the host's world. Null stops it.</summary>
        public void Record(Recorder recorder) => Check(Native.fxs_host_record(Handle, recorder?.Handle ?? 0), recorder);

        /// <summary>What a restarted host needs besides the world, the game and the options. It is secret.</summary>
        public byte[] SaveSeats()
        {
            void* bytes;
            nuint size;
            Check(Native.fxs_host_save_seats(Handle, &bytes, &size));
            return CopyOf(bytes, size);
        }

        /// <summary>For a new host that nobody has joined.</summary>
        public void LoadSeats(ReadOnlySpan<byte> seats)
        {
            fixed (byte* bytes = &Native.Start(seats))
                Check(Native.fxs_host_load_seats(Handle, bytes, (nuint)seats.Length));
        }

        public PacketList TakePackets()
        {
            NativePacket* lent;
            uint count;
            Check(Native.fxs_host_take_packets(Handle, &lent, &count));
            return Keeping(packets.Fill(lent, count));
        }

        public LockstepNotice[] TakeNotices()
        {
            NativeNotice* lent;
            uint count;
            Check(Native.fxs_host_take_notices(Handle, (uint)sizeof(NativeNotice), &lent, &count));
            return Keeping(LockstepNotice.FromNative(lent, count));
        }

        /// <summary>Whether a connection's first message asks for a seat of this match.</summary>
        public bool Expects(ReadOnlySpan<byte> firstMessage)
        {
            byte expected;
            fixed (byte* bytes = &Native.Start(firstMessage))
                Check(Native.fxs_host_expects(Handle, bytes, (nuint)firstMessage.Length, &expected));
            return expected != 0;
        }

        public SeatStatus GetSeat(uint player)
        {
            NativeSeatStatus seat;
            Check(Native.fxs_host_seat(Handle, player, &seat, (uint)sizeof(NativeSeatStatus)));
            return new SeatStatus(seat);
        }

        /// <summary>Copies as many as the span holds, and returns how many there are.</summary>
        public int GetSpectators(Span<SpectatorStatus> spectators)
        {
            using var arena = Arena.Open();
            NativeSpectatorStatus* native = arena.Allocate<NativeSpectatorStatus>(spectators.Length);
            uint total, size = (uint)sizeof(NativeSpectatorStatus);
            Check(Native.fxs_host_spectators(Handle, native, size, (uint)spectators.Length, &total));
            for (int i = 0; i < Math.Min(total, spectators.Length); i++) spectators[i] = new SpectatorStatus(native[i]);
            return (int)total;
        }

        private protected override void Dispatch(in NativeRequest request)
        {
            switch ((RequestKind)request.Kind)
            {
                case RequestKind.Director:
                    options.Director(World);
                    break;
                case RequestKind.Permit:
                    Answer(options.Permit(World, request.Player, LendCommands(request.Player, out _)->ToValue()));
                    break;
                case RequestKind.PermitBytes:
                    ReadOnlySpan<byte> bytes = Native.Bytes(request.Bytes, request.ByteCount);
                    Answer(options.PermitBytes(World, request.Player, bytes, request.IsOrder != 0));
                    break;
                case RequestKind.MayPlay:
                    if (mayPlay != null) Answer(mayPlay());
                    break;
                default:
                    base.Dispatch(request);
                    break;
            }
        }

        private NativeHostInfo Info()
        {
            NativeHostInfo info;
            Check(Native.fxs_host_get_info(Handle, &info, (uint)sizeof(NativeHostInfo)));
            return info;
        }
    }
}
