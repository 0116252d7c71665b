using System;
using System.Text;

namespace Fixstep
{
    // A call that fills a span returns how many answers there are, which may be more than it holds.
    public sealed unsafe partial class World
    {
        public int BodyCount => GetBodies(default);

        /// <summary>In the order of creation.</summary>
        public int GetBodies(Span<BodyId> bodies)
        {
            uint total;
            fixed (BodyId* first = bodies) Check(Native.fxs_world_bodies(Handle, first, (uint)bodies.Length, &total));
            return (int)total;
        }

        /// <summary>The bodies that the last step moved or turned, ordered by index.</summary>
        public int GetMovedBodies(Span<BodyId> bodies)
        {
            uint total;
            fixed (BodyId* first = bodies)
                Check(Native.fxs_world_moved_bodies(Handle, first, (uint)bodies.Length, &total));
            return (int)total;
        }

        /// <summary>In the order of creation.</summary>
        public int GetJoints(Span<JointId> joints)
        {
            uint total;
            fixed (JointId* first = joints) Check(Native.fxs_world_joints(Handle, first, (uint)joints.Length, &total));
            return (int)total;
        }

        /// <summary>What a body touches now.</summary>
        public int GetContacts(BodyId body, Span<Contact> contacts)
        {
            uint total, size = (uint)sizeof(Contact);
            fixed (Contact* first = contacts)
                Check(Native.fxs_body_contacts(Handle, body.Bits, first, size, (uint)contacts.Length, &total));
            return (int)total;
        }

        /// <summary>The null handle if there is none.</summary>
        public BodyId FindByKey(ulong key)
        {
            BodyId body;
            Check(Native.fxs_world_find_by_key(Handle, key, &body));
            return body;
        }

        /// <summary>The null handle if there is none.</summary>
        public BodyId FindByName(string name)
        {
            using var arena = Arena.Open();
            BodyId body;
            Check(Native.fxs_world_find_by_name(Handle, arena.Copy(name), &body));
            return body;
        }

        /// <summary>The null handle if there is none.</summary>
        public JointId FindJoint(string name)
        {
            using var arena = Arena.Open();
            JointId joint;
            Check(Native.fxs_world_find_joint(Handle, arena.Copy(name), &joint));
            return joint;
        }

        public bool Contains(BodyId body)
        {
            byte exists;
            Check(Native.fxs_body_exists(Handle, body.Bits, &exists));
            return exists != 0;
        }

        public bool Contains(JointId joint)
        {
            byte exists;
            Check(Native.fxs_joint_exists(Handle, joint.Bits, &exists));
            return exists != 0;
        }

        public BodyState GetState(BodyId body)
        {
            BodyState state;
            Check(Native.fxs_world_states(Handle, &body, 1, &state, (uint)sizeof(BodyState)));
            return state;
        }

        public void GetStates(ReadOnlySpan<BodyId> bodies, Span<BodyState> states)
        {
            RequireRoom(states.Length, bodies.Length, nameof(states));
            fixed (BodyId* ids = &Native.Start(bodies))
            fixed (BodyState* first = states)
                Check(Native.fxs_world_states(Handle, ids, (uint)bodies.Length, first, (uint)sizeof(BodyState)));
        }

        public void GetTransforms(ReadOnlySpan<BodyId> bodies, Span<Transform2> transforms)
        {
            RequireRoom(transforms.Length, bodies.Length, nameof(transforms));
            fixed (BodyId* ids = &Native.Start(bodies))
            fixed (Transform2* first = transforms)
                Check(Native.fxs_world_transforms(Handle, ids, (uint)bodies.Length, first));
        }

        public void GetTransforms(ReadOnlySpan<BodyId> bodies, Span<FloatTransform> transforms)
        {
            RequireRoom(transforms.Length, bodies.Length, nameof(transforms));
            fixed (BodyId* ids = &Native.Start(bodies))
            fixed (FloatTransform* first = transforms)
                Check(Native.fxs_world_float_transforms(Handle, ids, (uint)bodies.Length, (float*)first));
        }

        public string GetName(BodyId body)
        {
            byte* name;
            nuint size;
            Check(Native.fxs_body_name(Handle, body.Bits, &name, &size));
            return Encoding.UTF8.GetString(name, (int)size);
        }

        /// <summary>The mass that was given, or the one that follows from the density.</summary>
        public Fixed GetMass(BodyId body)
        {
            Fixed mass;
            Check(Native.fxs_body_mass(Handle, body.Bits, &mass));
            return mass;
        }

        /// <summary>Everything about a body. Passing it to Add makes a copy of the body.</summary>
        public BodyDef GetDefinition(BodyId body)
        {
            var native = new NativeBodyDef { Size = (uint)sizeof(NativeBodyDef) };
            Check(Native.fxs_body_definition(Handle, body.Bits, &native));
            BodyDef definition = native.ToValue();
            definition.Shapes = GetShapes(body);
            return definition;
        }

        public JointDef GetDefinition(JointId joint)
        {
            var native = new NativeJointDef { Size = (uint)sizeof(NativeJointDef) };
            Check(Native.fxs_joint_definition(Handle, joint.Bits, &native));
            return native.ToValue();
        }

        /// <summary>What a joint applied to its body B in the last tick.</summary>
        public (Vec2 Force, Fixed Torque) GetReaction(JointId joint)
        {
            Vec2 force;
            Fixed torque;
            Check(Native.fxs_joint_reaction(Handle, joint.Bits, &force, &torque));
            return (force, torque);
        }

        private Shape[] GetShapes(BodyId body)
        {
            using var arena = Arena.Open();
            NativeShape* native;
            uint room, total = 1;
            do
            {
                room = total;
                native = arena.Allocate<NativeShape>((int)room);
                Check(Native.fxs_body_shapes(Handle, body.Bits, native, (uint)sizeof(NativeShape), room, &total));
            }
            while (total > room);
            return Marshalling.ReadStructs((ulong)native, total, (NativeShape shape) => shape.ToValue());
        }
    }
}
