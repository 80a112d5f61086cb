/// <summary>
/// One match for the workbench: how it begins, when it is over, and how it looks. This sample is an archery
/// contest that needs no engine. Replace it with your game, and its parameters in game.toml with yours.
/// </summary>
public class WorkbenchMatch : Workbench.Match
{
    readonly Archer[] archers = { new Archer(), new Archer() };
    System.Random random;
    float roundSeconds;

    public override void Begin()
    {
        // In your game: Players[0].ApplyTo(UnityEngine.GameObject.Find("Enemy").GetComponent<EnemyAI>());
        random = new System.Random(Seed);
        roundSeconds = Rules.Get<float>("round_seconds");
        for (int seat = 0; seat < 2; seat++) Players[seat].ApplyTo(archers[seat]);
    }

    public override void Tick(float deltaTime)
    {
        // In your game, Unity moves everything, and this only looks whether the match is over.
        for (int seat = 0; seat < 2; seat++)
        {
            if (archers[seat].Play(deltaTime, random)) Event("Hit", seat);
            Totals[seat]["hits"] = archers[seat].Hits;
            Totals[seat]["shots"] = archers[seat].Shots;
        }
        if (Seconds >= roundSeconds) Finish(archers[0].Hits, archers[1].Hits);
    }

    public override void Draw(Workbench.Sketch frame)
    {
        frame.View(-6, 3, 6, -3);
        for (int seat = 0; seat < 2; seat++)
        {
            var centre = 6 * seat - 3;
            frame.Circle(centre, 0, 1, "floor");
            frame.Circle(centre + archers[seat].X, archers[seat].Y, 0.12, seat);
        }
        frame.Scores(archers[0].Hits, archers[1].Hits);
    }

    /// <summary>The AI that is tuned. The longer it aims, the closer it shoots.</summary>
    class Archer
    {
        public float aimSeconds = 1f;
        public float wobble = 1.5f;

        public int Hits, Shots;
        public double X, Y;  // where its last arrow landed
        float aimed;

        /// <summary>Whether it hit just now.</summary>
        public bool Play(float deltaTime, System.Random random)
        {
            aimed += deltaTime;
            if (aimed < aimSeconds) return false;
            var spread = wobble / System.Math.Sqrt(aimed);
            X = spread * (2 * random.NextDouble() - 1);
            Y = spread * (2 * random.NextDouble() - 1);
            aimed = 0;
            Shots++;
            var hit = X * X + Y * Y < 1;
            if (hit) Hits++;
            return hit;
        }
    }
}
