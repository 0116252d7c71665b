using System;
using System.Collections.Generic;

namespace Fixstep
{
    /// <summary>A null option takes its default. docs/networking.md gives each one's meaning.</summary>
    public struct ListenOptions
    {
        public string Address;
        /// <summary>For UDP. 0 takes any that is free.</summary>
        public ushort? Port;
        /// <summary>Opens no UDP port.</summary>
        public bool WebSocketOnly;
        public ushort? WebSocketPort;
        public string Certificate;
        public string PrivateKey;
        public bool BehindProxy;
        public string[] Origins;
        /// <summary>Keeps the server's key, so that its tokens still work after a restart.</summary>
        public string KeyFile;
        public uint? MaxPlayers;
    }

    internal static class ListenBits
    {
        public const ulong Port = 1 << 0;
        public const ulong WebsocketPort = 1 << 1;
    }

    /// <summary>
    /// Connects players to hosts, by the token that each gives. In each frame call Receive, then update the hosts, then
    /// call Send.
    /// </summary>
    public sealed unsafe class NetListener : NetObject
    {
        public NetListener(in ListenOptions options = default)
        {
            if (options.MaxPlayers == 0) throw new FixstepException(Status.OutOfRange, "MaxPlayers: must be above 0");
            using var arena = Arena.Open();
            var c = new NativeListenOptions
            {
                Size = (uint)sizeof(NativeListenOptions),
                MaxPlayers = options.MaxPlayers ?? 0,
                Address = (ulong)arena.Copy(options.Address),
                Certificate = (ulong)arena.Copy(options.Certificate),
                PrivateKey = (ulong)arena.Copy(options.PrivateKey),
                KeyFile = (ulong)arena.Copy(options.KeyFile),
                Origins = (ulong)arena.Copy(string.Join(",", options.Origins ?? Array.Empty<string>())),
                BehindProxy = Native.Flag(options.BehindProxy),
            };
            uint? port = options.WebSocketOnly ? NativeNet.NoPort : (uint?)options.Port;
            c.Port = Marshalling.Put(ref c.Fields, ListenBits.Port, port);
            c.WebsocketPort = Marshalling.Put(ref c.Fields, ListenBits.WebsocketPort, options.WebSocketPort);
            ulong made;
            Check(NativeNet.fxs_listener_create(&c, &made));
            Handle = made;
        }

        public ushort? Port => PortOrNull(Info().Port);
        public ushort? WebSocketPort => PortOrNull(Info().WebsocketPort);
        /// <summary>What players give as ServerKey. It is no secret.</summary>
        public string Key => Native.Text(Info().Key);
        /// <summary>Whether a match's end is still on its way to a player. Call Receive until it is not.</summary>
        public bool Delivering => Info().Delivering != 0;

        /// <summary>A random token for a seat. It also holds the server's key, so a player needs nothing else.</summary>
        public string MakeToken()
        {
            byte* token;
            Check(NativeNet.fxs_listener_make_token(Handle, &token));
            return Native.Text((ulong)token);
        }

        /// <summary>A host that is disposed of is removed by itself.</summary>
        public void Add(LockstepHost host) =>
            Check(NativeNet.fxs_listener_add(Handle, HandleOf(host, nameof(host))), host);

        /// <summary>Sends the host's last packets, and closes its other connections.</summary>
        public void Remove(LockstepHost host) =>
            Check(NativeNet.fxs_listener_remove(Handle, HandleOf(host, nameof(host))), host);

        /// <summary>Gives the hosts what has arrived. If nothing has, it waits up to that long.</summary>
        public void Receive(TimeSpan wait = default) => Check(NativeNet.fxs_listener_receive(Handle, Milliseconds(wait)));

        public void Send() => Check(NativeNet.fxs_listener_send(Handle));

        /// <summary>Lines for the log: why connections were turned away, and what may slow the server.</summary>
        public IReadOnlyList<string> TakeWarnings()
        {
            List<string> lines = null;
            while (true)
            {
                byte* text;
                Check(NativeNet.fxs_listener_take_warning(Handle, &text));
                if (text == null) return lines ?? (IReadOnlyList<string>)Array.Empty<string>();
                (lines ??= new List<string>()).Add(Native.Text((ulong)text));
            }
        }

        private static ushort? PortOrNull(uint port) => port == NativeNet.NoPort ? null : (ushort?)port;

        private NativeListenerInfo Info()
        {
            NativeListenerInfo info;
            Check(NativeNet.fxs_listener_get_info(Handle, &info, (uint)sizeof(NativeListenerInfo)));
            return info;
        }
    }
}
