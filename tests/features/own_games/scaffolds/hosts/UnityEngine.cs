// A stand-in for the little of Unity that the scripts use, after its scripting reference. Main is its player loop.

namespace UnityEngine
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Reflection;
    using UnityEngine.SceneManagement;

    static class Player
    {
        public static GameObject Kept;

        static void Main()
        {
            typeof(Workbench.Runner).GetMethod("Install", BindingFlags.Static | BindingFlags.NonPublic).Invoke(null, null);
            if (Kept == null) return;
            Send("Start");
            while (!Application.Quitting)
            {
                SceneManager.FinishLoading();
                Input.Poll();
                Send("Update");
                Send("LateUpdate");
                Send("OnGUI");
                if (Workbench.LiveSession.IsOrdered) System.Threading.Thread.Sleep(1000 / Application.targetFrameRate);
            }
        }

        static void Send(string message)
        {
            foreach (var script in Kept.Components.ToArray())
                script.GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic)?.Invoke(script, null);
        }
    }

    public enum KeyCode { None, Alpha1, Alpha2, Alpha3, Return }

    // A key is pressed by making a file of its name.
    public static class Input
    {
        static KeyCode down;
        public static bool GetKeyDown(KeyCode key) => key == down;

        public static void Poll()
        {
            if (!Workbench.LiveSession.IsOrdered) return;
            down = Enum.GetValues(typeof(KeyCode)).Cast<KeyCode>().FirstOrDefault(key => System.IO.File.Exists($"{key}"));
            System.IO.File.Delete($"{down}");
        }
    }

    public struct Rect { public Rect(float x, float y, float width, float height) { } }
    public static class Screen { public static int width = 1280, height = 720; }
    public static class AudioListener { public static bool pause; }
    public static class Debug { public static bool isDebugBuild => !Environment.GetCommandLineArgs().Contains("-release"); }

    public static class GUI
    {
        public static void Box(Rect place, string text) =>
            System.IO.File.AppendAllText("screen.txt", $"{text} at {Time.timeScale}\n");
    }

    public class RuntimeInitializeOnLoadMethodAttribute : Attribute { }
    public class DefaultExecutionOrder : Attribute { public DefaultExecutionOrder(int order) { } }
    public enum LogType { Error, Exception }
    public static class QualitySettings { public static int vSyncCount; }
    public static class Mathf { public static int RoundToInt(float value) => (int)Math.Round(value); }

    public class Object
    {
        public Object() { Resources.Loaded.Add(this); }
    }

    public static class Resources
    {
        public static readonly List<Object> Loaded = new List<Object>();
        public static T[] FindObjectsOfTypeAll<T>() where T : Object => Loaded.OfType<T>().ToArray();
    }

    public enum AnimatorCullingMode { CullCompletely, AlwaysAnimate }
    public enum AnimationCullingType { BasedOnRenderers, AlwaysAnimate }
    public enum ParticleSystemCullingMode { Automatic, AlwaysSimulate }
    public class Animator : Object { public AnimatorCullingMode cullingMode; }
    public class Animation : Object { public AnimationCullingType cullingType; }
    public class Renderer : Object { public bool isVisible => false; }
    public class SkinnedMeshRenderer : Renderer { public bool updateWhenOffscreen; }
    public class AudioSource : Object { public bool isPlaying => false; }
    public class ScriptableObject : Object { }
    public class WaitForSecondsRealtime { public WaitForSecondsRealtime(float seconds) { } }
    public static class PlayerPrefs { public static void SetInt(string key, int value) { } }

    public class ParticleSystem : Object
    {
        ParticleSystemCullingMode mode;
        public MainModule main => new MainModule { Owner = this };

        public struct MainModule
        {
            public ParticleSystem Owner;
            public ParticleSystemCullingMode cullingMode { get { return Owner.mode; } set { Owner.mode = value; } }
        }
    }

    public class MonoBehaviour : Object
    {
        public GameObject gameObject;
        public static void DontDestroyOnLoad(GameObject target) => Player.Kept = target;
    }

    public class GameObject
    {
        public readonly List<MonoBehaviour> Components = new List<MonoBehaviour>();
        public GameObject(string name) { }
        public static GameObject Find(string name) => null;
        public T GetComponent<T>() => default(T);
        public T AddComponent<T>() where T : MonoBehaviour, new()
        {
            Components.Add(new T { gameObject = this });
            return (T)Components.Last();
        }
    }

    public static class Time
    {
        public static float fixedDeltaTime = 0.02f, captureDeltaTime, timeScale;
        public static float unscaledDeltaTime => 0.0001f;
        public static float deltaTime => captureDeltaTime * timeScale;
    }

    public static class Random
    {
        static System.Random source = new System.Random();
        public static void InitState(int seed) => source = new System.Random(seed);
        public static float value => (float)source.NextDouble();
    }

    public static class Application
    {
        public static bool isBatchMode = !Environment.GetCommandLineArgs().Contains("-window");
        public static bool runInBackground, Quitting;
        public static int targetFrameRate;
        public static event Action<string, string, LogType> logMessageReceived;
        public static void Log(string message, LogType type) => logMessageReceived(message, "", type);
        public static bool CanStreamedLevelBeLoaded(string name) => name == "Arena";
        public static void Quit() => Quitting = true;
    }
}

namespace UnityEngine.InputSystem
{
    public class KeyControl
    {
        public KeyCode Code;
        public bool wasPressedThisFrame => Input.GetKeyDown(Code);
    }

    public enum Key { None, Digit1, Digit2, Digit3, Enter }

    public class Keyboard
    {
        public static Keyboard current = new Keyboard();
        public KeyControl this[Key key] => new KeyControl { Code = (KeyCode)key };
    }
}

namespace UnityEngine.SceneManagement
{
    using System;

    public struct Scene { }
    public enum LoadSceneMode { Single }

    public static class SceneManager
    {
        public static int Loads;
        public static event Action<Scene, LoadSceneMode> sceneLoaded;
        static bool pending;

        public static void LoadScene(object nameOrIndex) => pending = true;

        public static void FinishLoading()
        {
            if (!pending) return;
            pending = false;
            Loads++;
            sceneLoaded(new Scene(), LoadSceneMode.Single);
        }
    }
}
