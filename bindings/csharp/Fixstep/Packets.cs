using System;

namespace Fixstep
{
    /// <summary>A message to deliver whole. Copy its bytes to keep them past the next TakePackets.</summary>
    public readonly ref struct Packet
    {
        internal Packet(in NativePacket c, ReadOnlySpan<byte> bytes)
        {
            Bytes = bytes;
            (Connection, Reliable, Last) = (c.Connection, c.Reliable != 0, c.Last != 0);
        }

        public ReadOnlySpan<byte> Bytes { get; }
        /// <summary>From a host: the connection to send it on.</summary>
        public uint Connection { get; }
        /// <summary>It must arrive once and in order. The others may be lost, repeated or late.</summary>
        public bool Reliable { get; }
        /// <summary>From a host: close the connection once this is delivered.</summary>
        public bool Last { get; }
    }

    /// <summary>The packets of one TakePackets, for foreach. The object's next call overwrites them.</summary>
    public sealed class PacketList
    {
        /// <summary>Each one's Bytes is its offset in the buffer.</summary>
        private NativePacket[] packets = new NativePacket[16];
        private byte[] buffer = new byte[4096];

        internal PacketList() { }

        public int Count { get; private set; }
        public Packet this[int index] => index >= 0 && index < Count
            ? new Packet(packets[index], buffer.AsSpan((int)packets[index].Bytes, (int)packets[index].ByteCount))
            : throw new ArgumentOutOfRangeException(nameof(index));

        public Enumerator GetEnumerator() => new(this);

        internal unsafe PacketList Fill(NativePacket* lent, uint count)
        {
            if (packets.Length < count) packets = new NativePacket[2 * count];
            int end = 0;
            for (Count = 0; Count < count; Count++)
            {
                ReadOnlySpan<byte> bytes = Native.Bytes(lent[Count].Bytes, lent[Count].ByteCount);
                if (buffer.Length - end < bytes.Length) Array.Resize(ref buffer, checked(2 * end + bytes.Length));
                bytes.CopyTo(buffer.AsSpan(end));
                packets[Count] = lent[Count];
                packets[Count].Bytes = (ulong)end;
                end += bytes.Length;
            }
            return this;
        }

        public ref struct Enumerator
        {
            private readonly PacketList list;
            private int index;

            internal Enumerator(PacketList list) => (this.list, index) = (list, -1);

            public readonly Packet Current => list[index];
            public bool MoveNext() => ++index < list.Count;
        }
    }
}
