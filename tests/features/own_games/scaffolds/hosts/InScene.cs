// A match that reports what the runner has done to Unity.

using UnityEngine;
using UnityEngine.SceneManagement;
using Workbench;

public class WorkbenchMatch : Match
{
    public override string Scene => Seed == 3 ? "Missing" : "Arena";

    public override bool ResetsItself => true;

    public override void Begin() => Totals[0]["loads"] = SceneManager.Loads;

    public override void Tick(float deltaTime)
    {
        Application.Log(Seed == 2 ? "Broken" : "Harmless", Seed == 2 ? LogType.Exception : LogType.Error);
        Time.timeScale = 0;
        Finish(Random.value, deltaTime);
    }
}
