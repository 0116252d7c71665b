namespace Fixstep
{
    public struct CharacterInput
    {
        /// <summary>The level speed, positive to the right of up.</summary>
        public Fixed Walk;
        /// <summary>If above 0 and on the ground, the speed to leave it with.</summary>
        public Fixed Jump;
        /// <summary>Falls through one-way ground.</summary>
        public bool Drop;
    }
}
