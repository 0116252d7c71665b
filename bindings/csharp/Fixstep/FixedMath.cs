namespace Fixstep
{
    /// <summary>The engine's own functions. Each is defined for every argument; angles are in radians.</summary>
    public static class FixedMath
    {
        public static Fixed Abs(Fixed x) => x.Raw < 0 ? -x : x;
        public static Fixed Min(Fixed a, Fixed b) => b < a ? b : a;
        public static Fixed Max(Fixed a, Fixed b) => a < b ? b : a;
        public static Fixed Clamp(Fixed x, Fixed low, Fixed high) => Min(Max(x, low), high);
        public static Fixed Lerp(Fixed a, Fixed b, Fixed t) => Fixed.FromRaw(Native.fxs_lerp(a.Raw, b.Raw, t.Raw));
        public static Fixed Floor(Fixed x) => Fixed.FromRaw(Native.fxs_floor(x.Raw));
        public static Fixed Ceil(Fixed x) => Fixed.FromRaw(Native.fxs_ceil(x.Raw));
        public static Fixed Round(Fixed x) => Fixed.FromRaw(Native.fxs_round(x.Raw));
        public static Fixed Sqrt(Fixed x) => Fixed.FromRaw(Native.fxs_sqrt(x.Raw));
        public static Fixed Sin(Fixed angle) => Fixed.FromRaw(Native.fxs_sin(angle.Raw));
        public static Fixed Cos(Fixed angle) => Fixed.FromRaw(Native.fxs_cos(angle.Raw));
        public static Fixed Tan(Fixed angle) => Fixed.FromRaw(Native.fxs_tan(angle.Raw));
        public static Fixed Asin(Fixed x) => Fixed.FromRaw(Native.fxs_asin(x.Raw));
        public static Fixed Acos(Fixed x) => Fixed.FromRaw(Native.fxs_acos(x.Raw));
        public static Fixed Atan(Fixed x) => Fixed.FromRaw(Native.fxs_atan(x.Raw));
        public static Fixed Exp(Fixed x) => Fixed.FromRaw(Native.fxs_exp(x.Raw));
        public static Fixed Log(Fixed x) => Fixed.FromRaw(Native.fxs_log(x.Raw));
        public static Fixed Atan2(Fixed y, Fixed x) => Fixed.FromRaw(Native.fxs_atan2(y.Raw, x.Raw));
        public static Fixed Pow(Fixed x, Fixed exponent) => Fixed.FromRaw(Native.fxs_pow(x.Raw, exponent.Raw));
    }
}
