using System;

namespace Fixstep
{
    public readonly struct Vec2 : IEquatable<Vec2>
    {
        public readonly Fixed X;
        public readonly Fixed Y;

        public Vec2(Fixed x, Fixed y) => (X, Y) = (x, y);

        /// <summary>Correctly rounded, even where the squared length would not fit.</summary>
        public Fixed Length => Fixed.FromRaw(Native.fxs_length(X.Raw, Y.Raw));

        /// <summary>The products are summed before they are rounded, unlike those of a.X * b.X + a.Y * b.Y.</summary>
        public static Fixed Dot(Vec2 a, Vec2 b) => Fixed.FromRaw(Native.fxs_dot(a.X.Raw, a.Y.Raw, b.X.Raw, b.Y.Raw));
        public static Fixed Cross(Vec2 a, Vec2 b) =>
            Fixed.FromRaw(Native.fxs_cross(a.X.Raw, a.Y.Raw, b.X.Raw, b.Y.Raw));

        /// <summary>The unit vector. A zero vector stays zero.</summary>
        public unsafe Vec2 Normalized()
        {
            Vec2 unit;
            FixstepException.Check(Native.fxs_normalize(X.Raw, Y.Raw, &unit));
            return unit;
        }

        public unsafe Vec2 Rotated(Fixed angle)
        {
            Vec2 turned;
            FixstepException.Check(Native.fxs_rotate(X.Raw, Y.Raw, angle.Raw, &turned));
            return turned;
        }

        public static Vec2 operator -(Vec2 v) => new(-v.X, -v.Y);
        public static Vec2 operator +(Vec2 a, Vec2 b) => new(a.X + b.X, a.Y + b.Y);
        public static Vec2 operator -(Vec2 a, Vec2 b) => new(a.X - b.X, a.Y - b.Y);
        public static Vec2 operator *(Vec2 v, Fixed scale) => new(v.X * scale, v.Y * scale);
        public static Vec2 operator *(Fixed scale, Vec2 v) => v * scale;
        public static Vec2 operator /(Vec2 v, Fixed divisor) => new(v.X / divisor, v.Y / divisor);
        public static bool operator ==(Vec2 a, Vec2 b) => a.Equals(b);
        public static bool operator !=(Vec2 a, Vec2 b) => !a.Equals(b);

        public bool Equals(Vec2 other) => X == other.X && Y == other.Y;
        public override bool Equals(object obj) => obj is Vec2 other && Equals(other);
        // Not HashCode.Combine, whose seed differs in each process.
        public override int GetHashCode() => unchecked((X.GetHashCode() * 397) ^ Y.GetHashCode());
        public override string ToString() => $"({X}, {Y})";
    }
}
