using System;

namespace Fixstep
{
    /// <summary>X and Y lie in the plane of the simulation, and Z is the elevation.</summary>
    public readonly unsafe struct Vec3 : IEquatable<Vec3>
    {
        public readonly Fixed X;
        public readonly Fixed Y;
        public readonly Fixed Z;

        public Vec3(Fixed x, Fixed y, Fixed z) => (X, Y, Z) = (x, y, z);

        /// <summary>The part that lies in the plane.</summary>
        public Vec2 XY => new(X, Y);

        /// <summary>Correctly rounded, even where the squared length would not fit.</summary>
        public Fixed Length
        {
            get
            {
                Vec3 self = this;
                Fixed length;
                FixstepException.Check(Native.fxs_length_3d(&self, &length));
                return length;
            }
        }

        /// <summary>The products are summed before they are rounded.</summary>
        public static Fixed Dot(Vec3 a, Vec3 b)
        {
            Fixed product;
            FixstepException.Check(Native.fxs_dot_3d(&a, &b, &product));
            return product;
        }

        /// <summary>Right-handed: the cross product of +X and +Y is +Z.</summary>
        public static Vec3 Cross(Vec3 a, Vec3 b)
        {
            FixstepException.Check(Native.fxs_cross_3d(&a, &b, &a));
            return a;
        }

        public static Fixed Distance(Vec3 a, Vec3 b) => (b - a).Length;

        public static Vec3 Lerp(Vec3 a, Vec3 b, Fixed t) =>
            new(FixedMath.Lerp(a.X, b.X, t), FixedMath.Lerp(a.Y, b.Y, t), FixedMath.Lerp(a.Z, b.Z, t));

        /// <summary>The unit vector. A zero vector stays zero.</summary>
        public Vec3 Normalized()
        {
            Vec3 unit = this;
            FixstepException.Check(Native.fxs_normalize_3d(&unit, &unit));
            return unit;
        }

        public static Vec3 operator -(Vec3 v) => new(-v.X, -v.Y, -v.Z);
        public static Vec3 operator +(Vec3 a, Vec3 b) => new(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
        public static Vec3 operator -(Vec3 a, Vec3 b) => new(a.X - b.X, a.Y - b.Y, a.Z - b.Z);
        public static Vec3 operator *(Vec3 v, Fixed scale) => new(v.X * scale, v.Y * scale, v.Z * scale);
        public static Vec3 operator *(Fixed scale, Vec3 v) => v * scale;
        public static Vec3 operator /(Vec3 v, Fixed divisor) => new(v.X / divisor, v.Y / divisor, v.Z / divisor);
        public static bool operator ==(Vec3 a, Vec3 b) => a.Equals(b);
        public static bool operator !=(Vec3 a, Vec3 b) => !a.Equals(b);

        public bool Equals(Vec3 other) => X == other.X && Y == other.Y && Z == other.Z;
        public override bool Equals(object obj) => obj is Vec3 other && Equals(other);
        public override int GetHashCode() => unchecked((XY.GetHashCode() * 397) ^ Z.GetHashCode());
        public override string ToString() => $"({X}, {Y}, {Z})";
    }
}
