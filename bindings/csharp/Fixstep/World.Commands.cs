using System;

namespace Fixstep
{
    public sealed unsafe partial class World
    {
        /// <summary>Carries out a command at once.</summary>
        public void Apply(in Command command)
        {
            using var arena = Arena.Open();
            NativeCommand native = command.ToNative(arena);
            Check(Native.fxs_world_apply(Handle, &native));
        }

        /// <summary>Keeps it until the step that starts at that tick. If it is invalid by then it is skipped.</summary>
        public void Schedule(ulong tick, in Command command)
        {
            using var arena = Arena.Open();
            NativeCommand native = command.ToNative(arena);
            Check(Native.fxs_world_schedule(Handle, tick, &native));
        }

        public BodyId Add(in BodyDef body)
        {
            using var arena = Arena.Open();
            NativeBodyDef native = body.ToNative(arena);
            BodyId added;
            Check(Native.fxs_world_add_body(Handle, &native, &added));
            return added;
        }

        /// <summary>If one body is refused, none is added.</summary>
        public void AddAll(ReadOnlySpan<BodyDef> bodies, Span<BodyId> added)
        {
            RequireRoom(added.Length, bodies.Length, nameof(added));
            using var arena = Arena.Open();
            NativeBodyDef* native = arena.Allocate<NativeBodyDef>(bodies.Length);
            for (int i = 0; i < bodies.Length; i++) native[i] = Native.Start(bodies.Slice(i)).ToNative(arena);
            fixed (BodyId* ids = added) Check(Native.fxs_world_add_bodies(Handle, native, (uint)bodies.Length, ids));
        }

        public JointId AddJoint(in JointDef joint)
        {
            using var arena = Arena.Open();
            NativeJointDef native = joint.ToNative(arena);
            JointId added;
            Check(Native.fxs_world_add_joint(Handle, &native, &added));
            return added;
        }

        /// <summary>As Command.SetBody, without its allocation.</summary>
        public void Set(BodyId body, in BodyDef changes)
        {
            using var arena = Arena.Open();
            NativeBodyDef native = changes.ToNative(arena);
            Apply(CommandType.SetBody, new NativeCommand { Body = body, BodyDef = (ulong)&native });
        }

        /// <summary>Replaces the whole definition, as Command.SetJoint does, without its allocation.</summary>
        public void ReplaceJoint(JointId joint, in JointDef definition)
        {
            using var arena = Arena.Open();
            NativeJointDef native = definition.ToNative(arena);
            Apply(CommandType.SetJoint, new NativeCommand { Joint = joint, JointDef = (ulong)&native });
        }

        public void Remove(BodyId body) => Apply(Command.RemoveBody(body));
        public void Remove(JointId joint) => Apply(Command.RemoveJoint(joint));
        public void SetVelocity(BodyId body, Vec2 velocity) => Apply(Command.SetVelocity(body, velocity));

        /// <summary>If one velocity is refused, none is set.</summary>
        public void SetVelocities(ReadOnlySpan<BodyId> bodies, ReadOnlySpan<Vec2> velocities)
        {
            RequireRoom(velocities.Length, bodies.Length, nameof(velocities));
            fixed (BodyId* ids = &Native.Start(bodies))
            fixed (Vec2* values = &Native.Start(velocities))
                Check(Native.fxs_world_set_velocities(Handle, ids, values, (uint)bodies.Length));
        }

        /// <summary>Steers a character for the coming step. Call it once before each.</summary>
        /// <remarks>Its Ground and GroundNormal are brought up to date.</remarks>
        public void DriveCharacter(ref Character character, in CharacterInput input)
        {
            using var arena = Arena.Open();
            NativeCharacterInput native = input.ToNative(arena);
            fixed (Character* driven = &character) Check(Native.fxs_world_drive_character(Handle, driven, &native));
        }

        /// <summary>Brings Ground and GroundNormal up to date, as after a step.</summary>
        public void FindGround(ref Character character)
        {
            fixed (Character* found = &character) Check(Native.fxs_world_find_ground(Handle, found));
        }

        /// <summary>Sets a 3D character's velocities for the coming step. Call it once before each.</summary>
        public void DriveCharacter3(ref Character3 character, in CharacterInput3 input)
        {
            using var arena = Arena.Open();
            NativeCharacterInput3 native = input.ToNative(arena);
            fixed (Character3* driven = &character) Check(Native.fxs_world_drive_character_3d(Handle, driven, &native));
        }

        /// <summary>Brings Ground, GroundNormal and CrushedBy up to date, as after a step.</summary>
        public void FindGround3(ref Character3 character)
        {
            fixed (Character3* found = &character) Check(Native.fxs_world_find_ground_3d(Handle, found));
        }

        private void Apply(CommandType type, NativeCommand command)
        {
            command.Size = (uint)sizeof(NativeCommand);
            command.Type = (uint)type;
            Check(Native.fxs_world_apply(Handle, &command));
        }
    }
}
