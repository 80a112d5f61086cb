// The chaser of Bump!, for Unity. Make its presets and their class with
//     workbench export bump easy medium hard --format unity -o Assets/AI

namespace BumpExample
{
    using System;
    using UnityEngine;
    using Random = UnityEngine.Random;

    public class Chaser : MonoBehaviour
    {
        public static readonly Vector2[] Directions = { Vector2.up, Vector2.right, Vector2.down, Vector2.left };

        public TextAsset preset;  // one of the exported JSON files
        public Transform opponent;

        // Handle it with the code that handles a player's key.
        public event Action<Vector2> Pressed;

        BumpChaserPreset ai;
        int ticksLeft;

        void Start()
        {
            ai = JsonUtility.FromJson<BumpChaserPreset>(preset.text);
            ticksLeft = Wait();
        }

        void FixedUpdate()
        {
            if (--ticksLeft > 0) return;
            ticksLeft = Wait();
            Pressed?.Invoke(Pick(Odds(opponent.position - transform.position)));
        }

        // The chance of each direction: cos² and sin² of the angle to the opponent, evened out by R.
        public float[] Odds(Vector2 toOpponent)
        {
            float distanceSquared = toOpponent.sqrMagnitude, r = ai.randomReduction;
            return Array.ConvertAll(Directions, direction =>
            {
                float along = Mathf.Max(0f, Vector2.Dot(toOpponent, direction));
                float aimed = distanceSquared > 0f ? along * along / distanceSquared : 0.25f;
                return aimed * (1f - r) + r / 4f;
            });
        }

        static Vector2 Pick(float[] odds)
        {
            float roll = Random.value;
            int choice = 0;
            while (choice < 3 && (roll -= odds[choice]) >= 0f) choice++;
            return Directions[choice];
        }

        int Wait()
        {
            float seconds = Random.Range(ai.minT, ai.maxT);
            return Mathf.Max(1, Mathf.FloorToInt(seconds / Time.fixedDeltaTime + 0.5f));
        }
    }
}
