/// <summary>
/// One match for the workbench: how it begins, when it is over, and how it looks. In this sample, which needs no
/// engine, the player shoots at an ogre. Replace it with your game, and its parameters in game.toml with yours.
/// </summary>
public class WorkbenchMatch : Workbench.Match
{
    const double TimeLimit = 120;

    readonly Ogre ogre = new Ogre();
    System.Random random;
    double nextShot;

    public override void Begin()
    {
        // In your game: Players[0].ApplyTo(UnityEngine.GameObject.Find("Enemy").GetComponent<EnemyAI>());
        // Also put a bot in the player's place here, unless IsPerson(Players.Length - 1).
        random = new System.Random(Seed);
        Players[0].ApplyTo(ogre);
        ogre.Distance = Rules.Get<float>("distance");
    }

    public override void Tick(float deltaTime)
    {
        // In your game, Unity moves everything, and this only looks whether the match is over.
        ogre.Distance -= ogre.speed * deltaTime;
        if (Seconds >= nextShot) Shoot();
        Totals[0]["hits"] = ogre.Hits;
        if (ogre.Hits >= ogre.health) Finish("won");
        else if (ogre.Distance <= 0) Finish("lost");
        else if (Seconds >= TimeLimit) Finish("timeout");
    }

    public override void Draw(Workbench.Sketch frame)
    {
        frame.View(-4, 6, 32, -6);
        frame.Circle(-1.5, 0, 0.5, "text");
        frame.Circle(ogre.Distance, 0, 1, 0);  // in the colour of its sliders
        frame.Text("Health " + (ogre.health - ogre.Hits), ogre.Distance, 2, "text");
    }

    /// <summary>The player's bot. It hits with every other arrow.</summary>
    void Shoot()
    {
        nextShot = Seconds + 0.5 + random.NextDouble();
        if (random.NextDouble() < 0.5) return;
        ogre.Hits++;
        Event("Hit");
    }

    /// <summary>The enemy that is tuned. It walks towards the player.</summary>
    class Ogre
    {
        public float speed = 1.5f;
        public int health = 5;

        public int Hits;
        public float Distance;
    }
}
