#if UNITY_2019_2_OR_NEWER
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Workbench
{
    /// <summary>Plays a session in Unity. It adds itself when the workbench starts the game, and otherwise never.</summary>
    public class Runner : MonoBehaviour
    {
        Session session;
        bool loading;

        [RuntimeInitializeOnLoadMethod]
        static void Install()
        {
            if (Session.IsWanted) DontDestroyOnLoad(new GameObject("Workbench").AddComponent<Runner>().gameObject);
        }

        void Start()
        {
            var fps = Mathf.RoundToInt(1f / Time.fixedDeltaTime);
            session = new Session(() => new WorkbenchMatch(), fps);
            // Each frame is one physics step, however long it takes. Only a window waits for real time.
            Time.captureDeltaTime = Time.fixedDeltaTime;
            QualitySettings.vSyncCount = 0;
            Application.targetFrameRate = Application.isBatchMode ? -1 : fps;
            Application.runInBackground = true;
            Application.logMessageReceived += OnLog;
            SceneManager.sceneLoaded += OnSceneLoaded;
        }

        void LateUpdate()
        {
            if (loading) return;
            if (session.Match != null) session.Tick(Time.deltaTime);
            else if (session.Next()) Load(session.Match);
            else Application.Quit();
        }

        void Load(Match match)
        {
            if (match.Scene != null && !Application.CanStreamedLevelBeLoaded(match.Scene))
            {
                session.Fail($"the build has no scene {match.Scene}; add it to the build's list of scenes");
                return;
            }
            loading = true;
            Time.timeScale = 1f;
            Random.InitState(match.Seed);
            if (match.Scene == null) SceneManager.LoadScene(0);
            else SceneManager.LoadScene(match.Scene);
        }

        void OnSceneLoaded(Scene scene, LoadSceneMode mode)
        {
            if (!loading) return;
            loading = false;
            // The last scene may have drawn numbers on its way out. Another seed avoids repeating Awake's.
            if (session.Match != null) Random.InitState(~session.Match.Seed);
            session.Begin();
        }

        // Unity logs an exception in any script and carries on, so the match might never end.
        void OnLog(string message, string trace, LogType type)
        {
            if (type == LogType.Exception) session.Fail(message + "\n" + trace);
        }
    }
}
#endif
