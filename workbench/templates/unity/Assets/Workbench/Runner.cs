#if UNITY_2019_2_OR_NEWER
namespace Workbench
{
    using System.Linq;
    using UnityEngine;
    using UnityEngine.SceneManagement;

    /// <summary>Plays a session in Unity. It adds itself when the workbench starts the game, and otherwise never.</summary>
    [DefaultExecutionOrder(32000)]  // after the game's scripts, so that it has the last word on the frame rate
    public class Runner : MonoBehaviour
    {
        Session session;
        LiveSession live;  // the same session in live play, and otherwise null
        ScriptCheck check;
        bool loading, realTime, paused;
        float step, ownTimeScale;
        int fps, frame;

        [RuntimeInitializeOnLoadMethod]
        static void Install()
        {
            if (Session.IsWanted) DontDestroyOnLoad(new GameObject("Workbench").AddComponent<Runner>().gameObject);
        }

        void Start()
        {
            step = Time.fixedDeltaTime;
            fps = Mathf.RoundToInt(1f / step);
            var flags = System.Environment.GetCommandLineArgs();
            realTime = flags.Contains("-realtime") || !(Application.isBatchMode || flags.Contains("-fast"));
            System.Func<Match> newMatch = () => new WorkbenchMatch();
            if (LiveSession.IsOrdered && Debug.isDebugBuild)  // a release build takes no orders
                gameObject.AddComponent<LivePrompt>().Session = live = new LiveSession(newMatch, fps);
            session = live ?? new Session(newMatch, fps);
            session.Isolates = true;
            check = new ScriptCheck(hasWindow: !Application.isBatchMode, realTime: realTime);
            Application.logMessageReceived += OnLog;
            SceneManager.sceneLoaded += OnSceneLoaded;
        }

        void LateUpdate()
        {
            SetPace();
            if (loading) return;
            if (session.Match == null)
            {
                if (session.Next()) Load(session.Match);
                else if (live == null || live.IsRelaunching) Application.Quit();
            }
            else if (!paused) Play();
            if (live != null && !loading) Obey();
        }

        // The game may set its own time scale at any time, and gets that back after a pause.
        void Obey()
        {
            live.Listen();
            var pausing = live.IsPaused && live.Match != null;
            if (pausing && (!paused || Time.timeScale != 0)) ownTimeScale = Time.timeScale;
            if (pausing || paused) Time.timeScale = pausing ? 0 : ownTimeScale;
            if (pausing != paused) AudioListener.pause = paused = pausing;
        }

        // Each frame is one physics step, however long it takes. A game may change any of these at any time.
        void SetPace()
        {
            var speed = live == null || paused ? 1f : live.Speed;
            Time.captureDeltaTime = step;
            QualitySettings.vSyncCount = 0;
            Application.targetFrameRate = realTime ? Mathf.RoundToInt(fps * speed) : -1;
            Application.runInBackground = true;
        }

        void Play()
        {
            StopCulling();
            if (frame++ % fps == 0) CheckScripts();  // only once a second, because finding them all is slow
            session.Tick(Time.deltaTime, step);
        }

        void Load(Match match)
        {
            if (match.Scene != null && !Application.CanStreamedLevelBeLoaded(match.Scene))
            {
                session.Fail($"the build has no scene {match.Scene}; add it to the build's list of scenes");
                return;
            }
            loading = true;
            frame = 0;
            Time.timeScale = 1f;
            Time.fixedDeltaTime = step;
            Random.InitState(match.Seed);
            if (match.Scene == null) SceneManager.LoadScene(0);
            else SceneManager.LoadScene(match.Scene);
        }

        void OnSceneLoaded(Scene scene, LoadSceneMode mode)
        {
            SetPace();
            StopCulling();
            if (!loading) return;
            loading = false;
            CheckScripts();
            // The last scene may have drawn numbers on its way out. Another seed avoids repeating Awake's.
            if (session.Match != null) Random.InitState(~session.Match.Seed);
            session.Begin();
        }

        // Without a window nothing is visible, so Unity would stop what moves hitboxes. Prefabs are found too,
        // so their copies move from their first frame.
        static void StopCulling()
        {
            if (!Application.isBatchMode) return;
            foreach (var animator in Resources.FindObjectsOfTypeAll<Animator>())
                animator.cullingMode = AnimatorCullingMode.AlwaysAnimate;
            foreach (var animation in Resources.FindObjectsOfTypeAll<Animation>())
                animation.cullingType = AnimationCullingType.AlwaysAnimate;
            foreach (var skin in Resources.FindObjectsOfTypeAll<SkinnedMeshRenderer>())
                skin.updateWhenOffscreen = true;
            foreach (var particles in Resources.FindObjectsOfTypeAll<ParticleSystem>())
            {
                var main = particles.main;
                main.cullingMode = ParticleSystemCullingMode.AlwaysSimulate;
            }
        }

        void CheckScripts()
        {
            if (session.Match == null) return;
            var scripts = Resources.FindObjectsOfTypeAll<MonoBehaviour>().Cast<object>()
                .Concat(Resources.FindObjectsOfTypeAll<ScriptableObject>())
                .Concat(new[] { session.Match });
            var faults = check.Faults(scripts.Select(script => script.GetType()), session.Match.HarmlessScripts);
            if (faults != null) session.Stop(faults);
        }

        // Unity logs an exception in any script and carries on, so the match might never end.
        void OnLog(string message, string trace, LogType type)
        {
            if (type == LogType.Exception) session.Fail(message + "\n" + trace);
        }
    }
}
#endif
