using System;

namespace Fixstep
{
    /// <summary>Owns an object of the library fixstep_c_net, which is loaded only when the first is made.</summary>
    public abstract class NetObject : NativeObject
    {
        private protected NetObject() { }

        private protected sealed override Status Destroy(ulong owned) => NativeNet.fxs_net_destroy(owned);

        private protected static uint Milliseconds(TimeSpan time) =>
            (uint)Math.Clamp(time.Ticks / TimeSpan.TicksPerMillisecond, 0, uint.MaxValue);
    }

    /// <summary>The functions of net.h, which NativeNet.g.cs declares.</summary>
    internal static partial class NativeNet
    {
        // Not by platform, as the engine's is: IL2CPP would then make every game link this library.
#if FIXSTEP_NET_STATIC && !UNITY_EDITOR
        private const string Library = "__Internal";
#else
        private const string Library = "fixstep_c_net";
#endif

        internal const uint NoPort = uint.MaxValue;
    }
}
