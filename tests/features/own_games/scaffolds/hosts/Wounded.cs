// A match that goes on until a rule ends it, and then reports what the live link has done to its ogres.

using Workbench;

public class WorkbenchMatch : Match
{
    class Ogre
    {
        public float speed = 0;
        public int health = 0;
    }

    readonly Ogre fresh = new Ogre(), wounded = new Ogre(), dying = new Ogre();
    int changes;

    public override void Begin()
    {
        IsPerson(0);
        foreach (var ogre in new[] { fresh, wounded, wounded, dying }) Players[0].ApplyTo(ogre);
        wounded.health -= 2;
        dying.health = 1;
#if UNITY_2019_2_OR_NEWER
        UnityEngine.Time.timeScale = 0.5f;
#endif
    }

    public override void OnChanged() => changes++;

    public override void Tick(float deltaTime)
    {
        if (Rules.Get<int>("distance") > 5) return;
        var later = new Ogre();
        Players[0].ApplyTo(later);
        Totals[0]["speed"] = wounded.speed;
        Totals[0]["fresh"] = fresh.health;
        Totals[0]["wounded"] = wounded.health;
        Totals[0]["dying"] = dying.health;
        Totals[0]["later"] = later.health;
        Totals[0]["changes"] = changes;
        Totals[0]["step"] = deltaTime;
        Finish("won");
    }
}
