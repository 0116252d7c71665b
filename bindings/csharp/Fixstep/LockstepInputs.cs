using System;
using System.Collections.Generic;

namespace Fixstep
{
    /// <summary>What one player does in one tick. It is copied, so its lists can be used again.</summary>
    public unsafe struct PlayerInput
    {
        public IReadOnlyList<Command> Commands;
        /// <summary>What is held, such as buttons. A guess or a filled-in input repeats them.</summary>
        public ReadOnlyMemory<byte> Bytes;
        /// <summary>What must happen once, such as "buy a tank". Like commands, they are never guessed.</summary>
        public IReadOnlyList<byte[]> Orders;

        internal readonly NativePlayerInput ToNative(Arena arena)
        {
            int commandCount = Commands?.Count ?? 0, orderCount = Orders?.Count ?? 0;
            NativeCommand* commands = arena.Allocate<NativeCommand>(commandCount);
            for (int i = 0; i < commandCount; i++) commands[i] = Commands[i].ToNative(arena);
            NativeBytes* orders = arena.Allocate<NativeBytes>(orderCount);
            for (int i = 0; i < orderCount; i++)
            {
                byte[] order = Orders[i] ?? throw new ArgumentException("An order is null.");
                orders[i] = new NativeBytes { Bytes = (ulong)arena.CopyAll(order), ByteCount = (uint)order.Length };
            }
            byte* bytes = arena.Allocate<byte>(Bytes.Length);
            Bytes.Span.CopyTo(new Span<byte>(bytes, Bytes.Length));
            return new NativePlayerInput
            {
                Size = (uint)sizeof(NativePlayerInput),
                Commands = (ulong)commands,
                CommandCount = (uint)commandCount,
                Bytes = (ulong)bytes,
                ByteCount = (uint)Bytes.Length,
                Orders = (ulong)orders,
                OrderCount = (uint)orderCount,
            };
        }
    }

    /// <summary>What all the players do in one step. It and its parts last only as long as BeforeStep.</summary>
    public readonly unsafe ref struct TickInputs
    {
        private readonly PolledObject owner;
        private readonly NativeRequest request;

        internal TickInputs(PolledObject owner, in NativeRequest request)
        {
            this.owner = owner;
            this.request = request;
        }

        /// <summary>The tick count at which the step starts.</summary>
        public ulong Tick => request.Tick;
        public uint PlayerCount => request.PlayerCount;
        /// <summary>From LockstepHost.SendOrder.</summary>
        public OrderList HostOrders => new(request.HostOrders, request.HostOrderCount);

        public ReadOnlySpan<byte> GetBytes(uint player) => Native.Bytes(Seat(player).Bytes, Seat(player).ByteCount);
        public OrderList GetOrders(uint player) => new(Seat(player).Orders, Seat(player).OrderCount);
        /// <summary>They were applied already.</summary>
        public Command[] GetCommands(uint player) =>
            Seat(player).CommandCount == 0 ? Array.Empty<Command>() : owner.CommandsOf(player);
        /// <summary>Whether the seat's player takes part in this tick.</summary>
        public bool IsPresent(uint player) => Seat(player).Present != 0;
        /// <summary>Whether the player missed the deadline. Every machine agrees on it.</summary>
        public bool IsFilledIn(uint player) => Seat(player).FilledIn != 0;
        /// <summary>Whether this machine is predicting the player's input.</summary>
        public bool IsGuess(uint player) => Seat(player).Guess != 0;

        private NativeSeatInput Seat(uint player) => player < PlayerCount
            ? ((NativeSeatInput*)request.Players)[player]
            : throw new ArgumentOutOfRangeException(nameof(player), "There is no such seat.");
    }

    public readonly unsafe ref struct OrderList
    {
        private readonly NativeBytes* orders;

        internal OrderList(ulong orders, uint count)
        {
            this.orders = (NativeBytes*)orders;
            Count = (int)count;
        }

        public int Count { get; }
        public ReadOnlySpan<byte> this[int index] => index >= 0 && index < Count
            ? Native.Bytes(orders[index].Bytes, orders[index].ByteCount)
            : throw new ArgumentOutOfRangeException(nameof(index));
    }
}
