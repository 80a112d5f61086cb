// A game that pauses, sets its own frame rate, spawns what Unity would cull, and keeps a static count.

using System.Collections;
using UnityEngine;

public class WorkbenchMatch : Workbench.Match
{
    static int played;
    Animator animator;
    Animation animation;
    SkinnedMeshRenderer skin;
    ParticleSystem particles;

    public override string[] HarmlessScripts => Rules.Get<string>("scripts") == "excused"
        ? new[] { "Bullet", "HitStop", "Clock", "Saver" } : new string[0];

    public override void Begin()
    {
        Totals[0]["played"] = Totals[1]["played"] = ++played;
        Application.targetFrameRate = 30;
        QualitySettings.vSyncCount = 1;
        Time.captureDeltaTime = 0.5f;
        // By name, as a scene would make them.
        if (Rules.Get<string>("scripts") != "none")
            foreach (var name in new[] { "Bullet", "HitStop", "Spinner", "Saver" })
                System.Activator.CreateInstance(System.Type.GetType(name));
    }

    public override void Tick(float deltaTime)
    {
        if (animator == null)
        {
            animator = new Animator();
            animation = new Animation();
            skin = new SkinnedMeshRenderer();
            particles = new ParticleSystem();
        }
        Time.timeScale = 0;
        Totals[0]["cap"] = Application.targetFrameRate;
        Totals[0]["sync"] = QualitySettings.vSyncCount;
        Totals[0]["step"] = Time.captureDeltaTime;
        Totals[0]["moving"] = (int)animator.cullingMode + (int)animation.cullingType
            + (skin.updateWhenOffscreen ? 1 : 0) + (int)particles.main.cullingMode;
        if (Seconds > 2.99) Finish(1, 0);
    }
}

class Bullet : MonoBehaviour
{
    void OnBecameInvisible() { }
}

class HitStop : MonoBehaviour
{
    IEnumerator Freeze() { yield return new WaitForSecondsRealtime(0.1f); }
}

class Spinner : MonoBehaviour
{
    System.Func<double> Update() => () => 2.5 * Clock.Step<int>(3);
}

static class Clock
{
    public static float Step<T>(int kind)
    {
        switch (kind) { case 0: return 1; case 1: return 4; case 2: return 9; }
        return Time.unscaledDeltaTime;
    }
}

class Saver : MonoBehaviour
{
    void OnDestroy() => PlayerPrefs.SetInt("best", 1);
}
