using System;
using System.Runtime.InteropServices;

namespace Fixstep
{
    /// <summary>The functions of fixstep.h. They take only numbers and pointers, so nothing is marshaled.</summary>
    internal static unsafe class Native
    {
#if (UNITY_IOS || UNITY_TVOS || UNITY_WEBGL || FIXSTEP_STATIC) && !UNITY_EDITOR
        private const string Library = "__Internal";
#else
        private const string Library = "fixstep";
#endif
        private const CallingConvention Cdecl = CallingConvention.Cdecl;

        internal const int FixedChars = 23;

        internal static string Text(ulong address) => Marshal.PtrToStringUTF8((IntPtr)(void*)address);
        internal static byte Flag(bool value) => value ? (byte)1 : (byte)0;
        /// <summary>Debian's Mono can neither pin nor index a ReadOnlySpan, but it can do this.</summary>
        internal static ref T Start<T>(ReadOnlySpan<T> span) => ref MemoryMarshal.GetReference(span);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern uint fxs_simulation_number();
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern byte* fxs_last_error();
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern long fxs_add(long a, long b);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern long fxs_sub(long a, long b);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern long fxs_mul(long a, long b);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern long fxs_div(long a, long b);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern long fxs_ratio(long numerator, long denominator);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern long fxs_floor(long x);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern long fxs_ceil(long x);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern long fxs_round(long x);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern long fxs_lerp(long a, long b, long t);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern long fxs_sqrt(long x);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern long fxs_sin(long angle);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern long fxs_cos(long angle);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern long fxs_tan(long angle);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern long fxs_asin(long x);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern long fxs_acos(long x);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern long fxs_atan(long x);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern long fxs_atan2(long y, long x);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern long fxs_exp(long x);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern long fxs_log(long x);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern long fxs_pow(long x, long exponent);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern long fxs_dot(long ax, long ay, long bx, long by);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern long fxs_cross(long ax, long ay, long bx, long by);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern long fxs_length(long x, long y);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_normalize(long x, long y, Vec2* result);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_rotate(long x, long y, long angle, Vec2* result);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern long fxs_from_double(double value);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern double fxs_to_double(long value);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_parse_fixed(byte* text, Fixed* result);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_format_fixed(long value, byte* result, nuint capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_random_bits(ulong* state, ulong* result);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_random_int(ulong* state, long low, long high, long* result);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_random_fixed(ulong* state, long low, long high, Fixed* result);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_random_unit_vector(ulong* state, Vec2* result);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_hash_bytes(void* bytes, nuint size, ulong* result);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_destroy(ulong handle);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_create(NativeSettings* settings, ulong* result);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_clone(ulong world, ulong* result);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_step(ulong world);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_run_until_settled(ulong world, ulong maxTicks, ulong* ticks,
            byte* settled);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_tick(ulong world, ulong* result);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_hash(ulong world, ulong* result);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_settled(ulong world, byte* result);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_settings(ulong world, NativeSettings* result);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_set_threads(ulong world, uint count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_set_simd(ulong world, byte enabled);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_apply(ulong world, NativeCommand* command);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_schedule(ulong world, ulong tick, NativeCommand* command);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_add_body(ulong world, NativeBodyDef* body, BodyId* result);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_add_bodies(ulong world, NativeBodyDef* bodies, uint count,
            BodyId* result);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_add_joint(ulong world, NativeJointDef* joint, JointId* result);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_set_velocities(ulong world, BodyId* bodies, Vec2* velocities,
            uint count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_bodies(ulong world, BodyId* result, uint capacity, uint* total);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_joints(ulong world, JointId* result, uint capacity, uint* total);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_moved_bodies(ulong world, BodyId* result, uint capacity, uint* total);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_find_by_key(ulong world, ulong key, BodyId* result);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_find_by_name(ulong world, byte* name, BodyId* result);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_find_joint(ulong world, byte* name, JointId* result);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_states(ulong world, BodyId* bodies, uint count, BodyState* result,
            uint outSize);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_transforms(ulong world, BodyId* bodies, uint count, Transform2* result);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_float_transforms(ulong world, BodyId* bodies, uint count,
            float* result);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_body_exists(ulong world, ulong body, byte* result);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_body_name(ulong world, ulong body, byte** name, nuint* size);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_body_definition(ulong world, ulong body, NativeBodyDef* result);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_body_shapes(ulong world, ulong body, NativeShape* result, uint outSize,
            uint capacity, uint* total);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_joint_exists(ulong world, ulong joint, byte* result);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_joint_definition(ulong world, ulong joint, NativeJointDef* result);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_joint_reaction(ulong world, ulong joint, Vec2* force, Fixed* torque);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_events(ulong world, WorldEvent* result, uint outSize, uint capacity,
            uint* total);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_body_contacts(ulong world, ulong body, Contact* result, uint outSize,
            uint capacity, uint* total);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_ray_cast_batch(ulong world, Ray2* rays, uint count,
            NativeQueryFilter* filter, Hit* result, uint outSize);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_ray_cast_all(ulong world, Ray2* ray, NativeQueryFilter* filter,
            Hit* result, uint outSize, uint capacity, uint* total);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_shape_cast(ulong world, NativeShape* shape, Transform2* from, Vec2* to,
            NativeQueryFilter* filter, Hit* result, uint outSize);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_overlap_shape(ulong world, NativeShape* shape, Transform2* at,
            NativeQueryFilter* filter, ShapeRef* result, uint capacity, uint* total);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_overlap_point(ulong world, Vec2* point, NativeQueryFilter* filter,
            ShapeRef* result, uint capacity, uint* total);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_nearest(ulong world, Vec2* point, long radius,
            NativeQueryFilter* filter, Neighbor* result, uint outSize, uint capacity, uint* count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_predict_shot(ulong world, ulong body, Vec2* velocity, ulong maxTicks,
            PathPoint* result, uint outSize, uint capacity, uint* total);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_drive_character(ulong world, Character* character,
            NativeCharacterInput* input);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_find_ground(ulong world, Character* character);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_checkpoint_create(ulong* result);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_checkpoint_save(ulong checkpoint, ulong world, void* gameBytes, nuint size);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_checkpoint_restore(ulong checkpoint, ulong world);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_checkpoint_tick(ulong checkpoint, ulong* result);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_checkpoint_game_bytes(ulong checkpoint, void** bytes, nuint* size);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_save_snapshot(ulong world, void** bytes, nuint* size);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_load_snapshot(ulong world, void* bytes, nuint size);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_record_to_file(ulong world, byte* path, NativeRecorderOptions* options,
            ulong* result);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_record_to_memory(ulong world, NativeRecorderOptions* options, ulong* result);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_recorder_add_input(ulong recorder, ulong tick, uint player, void* bytes,
            nuint size);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_recorder_set_game_hash(ulong recorder, ulong tick, ulong hash);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_recorder_confirm(ulong recorder, ulong tick);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_recorder_finish(ulong recorder);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_recorder_bytes(ulong recorder, void** bytes, nuint* size);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_scene_open(void* bytes, nuint size, byte* source, ulong* scene, ulong* world);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_scene_step(ulong scene);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_scene_get_info(ulong scene, SceneInfo* result, uint outSize);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_replay_open(void* bytes, nuint size, byte* source, ulong* replay,
            ulong* world);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_replay_step(ulong replay, byte* stepped);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_replay_seek(ulong replay, ulong tick);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_replay_get_info(ulong replay, NativeReplayInfo* result, uint outSize);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_verify_replay(void* bytes, nuint size, NativeVerdict* result, uint outSize);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_first_difference(ulong a, ulong b, NativeDifference* result,
            uint outSize);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_replay_first_difference(ulong a, ulong b, NativeDifference* result,
            uint outSize);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fxs_world_draw(ulong world, uint what, uint figureSize, Figure** figures,
            uint* count, double** points);
    }
}
