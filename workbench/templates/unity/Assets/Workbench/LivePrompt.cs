#if UNITY_2019_2_OR_NEWER
namespace Workbench
{
    using UnityEngine;
#if ENABLE_INPUT_SYSTEM && !ENABLE_LEGACY_INPUT_MANAGER
    using UnityEngine.InputSystem;
#endif

    /// <summary>Shows a line at the foot of the screen in live play, and takes the key that follows a match.</summary>
    public class LivePrompt : MonoBehaviour
    {
        const float Width = 440, Height = 24;
        const int GraceFrames = 25;  // a key that comes sooner after a match was meant for the game

        static readonly string[] Feelings = { "too easy", "right", "too hard", null };

        internal LiveSession Session;
        int waited;

        void Update()
        {
            waited = Session.IsBetweenMatches ? waited + 1 : 0;
            if (waited <= GraceFrames) return;
            for (int key = 0; key < Feelings.Length; key++)
                if (WasPressed(key)) Session.Again(Feelings[key]);
        }

        void OnGUI()
        {
            if (Session.Notice != null)
                GUI.Box(new Rect((Screen.width - Width) / 2, Screen.height - 2 * Height, Width, Height), Session.Notice);
        }

        // A project that has only the Input System package gets no keys through Input, nor in OnGUI.
#if ENABLE_INPUT_SYSTEM && !ENABLE_LEGACY_INPUT_MANAGER
        static readonly Key[] Keys = { Key.Digit1, Key.Digit2, Key.Digit3, Key.Enter };

        static bool WasPressed(int key) => Keyboard.current?[Keys[key]].wasPressedThisFrame == true;
#else
        static readonly KeyCode[] Keys = { KeyCode.Alpha1, KeyCode.Alpha2, KeyCode.Alpha3, KeyCode.Return };

        static bool WasPressed(int key) => Input.GetKeyDown(Keys[key]);
#endif
    }
}
#endif
