using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;

namespace Fixstep
{
    internal enum RequestKind : uint
    {
        None = 0,
        BeforeStep = 1 << 0,
        AfterStep = 1 << 1,
        ReactToStep = 1 << 2,
        IsAtRest = 1 << 3,
        SeatToMove = 1 << 4,
        Save = 1 << 5,
        Load = 1 << 6,
        Events = 1 << 7,
        Director = 1 << 8,
        Permit = 1 << 9,
        PermitBytes = 1 << 10,
        MayPlay = 1 << 11,
    }

    /// <summary>
    /// An object that plays a LockstepGame. The engine never calls back, which IL2CPP would not allow: it is polled for
    /// requests. Use each from one thread at a time.
    /// </summary>
    public abstract unsafe class PolledObject : NativeObject
    {
        private readonly List<Command> reactions = new();
        private bool serving, disposeLater;

        private protected PolledObject(World world, LockstepGame game)
        {
            World = world ?? throw new ArgumentNullException(nameof(world));
            Game = game ?? throw new ArgumentNullException(nameof(game));
        }

        public World World { get; }
        public LockstepGame Game { get; }

        /// <summary>Serves requests until the work is done. Returns whether a session took its input.</summary>
        internal bool Serve()
        {
            if (serving) return false; // The loop that is running will come to the new work.
            serving = true;
            try
            {
                return PollToEnd();
            }
            finally
            {
                serving = false;
                if (disposeLater) Dispose();
            }
        }

        internal Command[] CommandsOf(uint player)
        {
            NativeCommand* native = LendCommands(player, out uint count);
            var commands = new Command[count];
            for (int i = 0; i < commands.Length; i++) commands[i] = native[i].ToValue();
            return commands;
        }

        private protected NativeCommand* LendCommands(uint player, out uint count)
        {
            NativeCommand* commands;
            uint lent;
            Check(Native.fxs_request_commands(Handle, player, (uint)sizeof(NativeCommand), &commands, &lent));
            count = lent;
            return commands;
        }

        // The game may still hold spans of the engine's memory.
        private protected override bool PutsOffDisposal() => disposeLater = serving;

        private protected void Answer(bool yes) => Check(Native.fxs_answer(Handle, Native.Flag(yes)));

        private protected virtual void Dispatch(in NativeRequest request)
        {
            switch ((RequestKind)request.Kind)
            {
                case RequestKind.BeforeStep:
                    Game.BeforeStep(World, new TickInputs(this, request));
                    break;
                case RequestKind.AfterStep:
                    Game.AfterStep(World);
                    break;
                case RequestKind.ReactToStep:
                    React();
                    break;
                case RequestKind.IsAtRest:
                    Answer(Game.IsAtRest(World));
                    break;
                case RequestKind.SeatToMove:
                    Check(Native.fxs_answer(Handle, Game.SeatToMove(World)));
                    break;
                case RequestKind.Save:
                    ReadOnlySpan<byte> saved = Game.Save();
                    fixed (byte* bytes = &Native.Start(saved))
                        Check(Native.fxs_answer_bytes(Handle, bytes, (nuint)saved.Length));
                    break;
                case RequestKind.Load:
                    Game.Load(Native.Bytes(request.Bytes, request.ByteCount));
                    break;
                case RequestKind.Events:
                    WorldEvent* events;
                    uint count;
                    Check(Native.fxs_request_events(Handle, (uint)sizeof(WorldEvent), &events, &count));
                    Game.OnEvents(request.Tick, new Span<WorldEvent>(events, (int)count), (Certainty)request.Certainty);
                    break;
            }
        }

        private bool PollToEnd()
        {
            ExceptionDispatchInfo first = null;
            while (true)
            {
                NativeRequest request;
                Status status = Native.fxs_poll(Handle, &request, (uint)sizeof(NativeRequest));
                if (status != Status.Ok) first?.Throw();
                Check(status);
                var kind = (RequestKind)request.Kind;
                if (kind == RequestKind.None) return request.Taken != 0;
                try
                {
                    Dispatch(request);
                }
                catch (Exception thrown)
                {
                    bool refusal = thrown is FixstepException;
                    if (!refusal || kind is not (RequestKind.Permit or RequestKind.PermitBytes))
                        first ??= ExceptionDispatchInfo.Capture(thrown);
                    Fail(refusal, refusal ? thrown.Message.Replace('\0', ' ') : "the game threw an exception");
                }
            }
        }

        private void Fail(bool refusal, string reason)
        {
            using var arena = Arena.Open();
            byte* text = arena.Copy(reason);
            Check(refusal ? Native.fxs_answer_refusal(Handle, text) : Native.fxs_answer_failure(Handle, text));
        }

        private void React()
        {
            reactions.Clear();
            Game.ReactToStep(World, reactions);
            using var arena = Arena.Open();
            foreach (Command command in reactions)
            {
                NativeCommand native = command.ToNative(arena);
                Check(Native.fxs_answer_command(Handle, &native));
            }
        }
    }
}
