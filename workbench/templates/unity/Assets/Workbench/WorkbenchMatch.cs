/// <summary>
/// One match for the workbench: how it begins, when it is over, and how it looks. This sample is an archery
/// contest that needs no engine. Replace it with your game, and its parameters in game.toml with yours.
/// </summary>
public class WorkbenchMatch : Workbench.Match
{
    const double TimeLimit = 120;

    Archer[] archers;
    System.Random random;
    int hitsToWin;

    public override void Begin()
    {
        // In your game: Players[0].ApplyTo(UnityEngine.GameObject.Find("Enemy").GetComponent<EnemyAI>());
        random = new System.Random(Seed);
        hitsToWin = Rules.Get<int>("hits_to_win");
        archers = System.Array.ConvertAll(Players, player => new Archer());
        for (int seat = 0; seat < Players.Length; seat++) Players[seat].ApplyTo(archers[seat]);
    }

    // In live play the archers follow the sliders by themselves, because of ApplyTo.
    public override void OnChanged() => hitsToWin = Rules.Get<int>("hits_to_win");

    public override void Tick(float deltaTime)
    {
        // In your game, Unity moves everything, and this only looks whether the match is over.
        var scores = new double[Players.Length];
        for (int seat = 0; seat < Players.Length; seat++)
        {
            if (archers[seat].Play(deltaTime, random)) Event("Hit", seat);
            scores[seat] = Totals[seat]["hits"] = archers[seat].Hits;
            Totals[seat]["shots"] = archers[seat].Shots;
        }
        if (System.Array.Exists(scores, hits => hits >= hitsToWin)) Finish(scores);  // the highest score wins
        else if (Seconds >= TimeLimit) Finish("timeout", scores);  // nobody wins
    }

    public override void Draw(Workbench.Sketch frame)
    {
        frame.View(0, 3, 6 * Players.Length, -3);
        for (int seat = 0; seat < Players.Length; seat++)
        {
            var centre = 6 * seat + 3;
            frame.Circle(centre, 0, 1, "floor");
            frame.Circle(centre + archers[seat].X, archers[seat].Y, 0.12, seat);
        }
        frame.Scores(System.Array.ConvertAll(archers, archer => archer.Hits));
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
