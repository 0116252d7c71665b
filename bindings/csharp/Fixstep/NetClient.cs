using System;

namespace Fixstep
{
    public struct NetClientOptions
    {
        /// <summary>"HOST:PORT" for UDP, or a WebSocket's "wss://HOST[:PORT][/PATH]" or "ws://...".</summary>
        public string Address;
        /// <summary>For UDP: the key that the server must prove. Null: the one in the session's token.</summary>
        public string ServerKey;
        /// <summary>For wss: a PEM file of the certificates to trust, in place of the system's.</summary>
        public string TrustedCertificates;
        /// <summary>How long to try to get a seat, at first and after losing the server. Null: 10 seconds.</summary>
        public TimeSpan? Patience;
        /// <summary>Allows ws:// to another machine, which lets anyone on the way read the token.</summary>
        public bool AllowUnencrypted;
    }

    public enum ClientStatus : uint
    {
        /// <summary>At first, and after losing the server.</summary>
        Connecting = 0,
        Connected = 1,
        /// <summary>The session is Finished or Refused.</summary>
        Closed = 2,
        Failed = 3,
    }

    /// <summary>
    /// Carries a session's packets, and connects again when the server is lost. In each frame call Receive, then advance
    /// and update the session, then call Send.
    /// </summary>
    public sealed unsafe class NetClient : NetObject
    {
        /// <summary>It blocks while it looks up the name.</summary>
        public NetClient(LockstepSession session, in NetClientOptions options)
        {
            Session = session;
            uint patience = Milliseconds(options.Patience ?? TimeSpan.Zero);
            if (options.Patience != null && patience == 0)
                throw new FixstepException(Fixstep.Status.OutOfRange, "Patience: must be above 0");
            using var arena = Arena.Open();
            var native = new NativeClientOptions
            {
                Size = (uint)sizeof(NativeClientOptions),
                PatienceMs = patience,
                Address = (ulong)arena.Copy(options.Address),
                ServerKey = (ulong)arena.Copy(options.ServerKey),
                TrustedCertificates = (ulong)arena.Copy(options.TrustedCertificates),
                AllowUnencrypted = Native.Flag(options.AllowUnencrypted),
            };
            ulong made;
            Check(NativeNet.fxs_client_create(HandleOf(session, nameof(session)), &native, &made));
            Handle = made;
        }

        public LockstepSession Session { get; }
        public ClientStatus Status => (ClientStatus)Info().Status;
        /// <summary>Whether the status is Closed or Failed.</summary>
        public bool Done => Status >= ClientStatus.Closed;
        /// <summary>Why it Failed.</summary>
        public string Reason => Native.Text(Info().Reason);

        /// <summary>Gives the session what has arrived. If nothing has, it waits up to that long.</summary>
        public void Receive(TimeSpan wait = default)
        {
            Check(NativeNet.fxs_client_receive(Handle, Milliseconds(wait)));
            Session.Serve();
        }

        public void Send() => Check(NativeNet.fxs_client_send(Handle));

        private NativeClientInfo Info()
        {
            NativeClientInfo info;
            Check(NativeNet.fxs_client_get_info(Handle, &info, (uint)sizeof(NativeClientInfo)));
            return info;
        }
    }
}
