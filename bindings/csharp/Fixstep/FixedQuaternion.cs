using System;

namespace Fixstep
{
    /// <summary>A rotation in three dimensions, where z points up from the plane.</summary>
    public readonly unsafe struct FixedQuaternion : IEquatable<FixedQuaternion>
    {
        public readonly Fixed X;
        public readonly Fixed Y;
        public readonly Fixed Z;
        public readonly Fixed W;

        public FixedQuaternion(Fixed x, Fixed y, Fixed z, Fixed w) => (X, Y, Z, W) = (x, y, z, w);

        /// <summary>No rotation. The default value is all zeros, which a world refuses.</summary>
        public static FixedQuaternion Identity => new(0, 0, 0, 1);

        /// <summary>Counter-clockwise when the axis points at the viewer.</summary>
        public static FixedQuaternion FromAxisAngle(Vec3 axis, Fixed angle)
        {
            FixedQuaternion turn;
            FixstepException.Check(Native.fxs_quaternion_from_axis_angle(&axis, angle.Raw, &turn));
            return turn;
        }

        /// <summary>The least rotation that turns one direction to another.</summary>
        public static FixedQuaternion Between(Vec3 from, Vec3 to)
        {
            FixedQuaternion turn;
            FixstepException.Check(Native.fxs_quaternion_between(&from, &to, &turn));
            return turn;
        }

        /// <summary>Turns from a at 0 to b at 1, the short way and at a steady rate.</summary>
        public static FixedQuaternion Slerp(FixedQuaternion a, FixedQuaternion b, Fixed t)
        {
            FixstepException.Check(Native.fxs_quaternion_slerp(&a, &b, t.Raw, &a));
            return a;
        }

        public FixedQuaternion Normalized()
        {
            FixedQuaternion unit = this;
            FixstepException.Check(Native.fxs_quaternion_normalize(&unit, &unit));
            return unit;
        }

        public FixedQuaternion Inverse() => new(-X, -Y, -Z, W);

        public Vec3 Rotate(Vec3 v)
        {
            FixedQuaternion self = this;
            FixstepException.Check(Native.fxs_quaternion_rotate(&self, &v, &v));
            return v;
        }

        /// <summary>The rotation by b and then by a.</summary>
        public static FixedQuaternion operator *(FixedQuaternion a, FixedQuaternion b)
        {
            FixstepException.Check(Native.fxs_quaternion_mul(&a, &b, &a));
            return a;
        }

        public static bool operator ==(FixedQuaternion a, FixedQuaternion b) => a.Equals(b);
        public static bool operator !=(FixedQuaternion a, FixedQuaternion b) => !a.Equals(b);

        public bool Equals(FixedQuaternion other) => X == other.X && Y == other.Y && Z == other.Z && W == other.W;
        public override bool Equals(object obj) => obj is FixedQuaternion other && Equals(other);
        public override int GetHashCode() =>
            unchecked((new Vec2(X, Y).GetHashCode() * 397) ^ new Vec2(Z, W).GetHashCode());
        public override string ToString() => $"({X}, {Y}, {Z}, {W})";
    }
}
