// A match that reports its parameters back, in a culture with a decimal comma.

using System;
using System.Collections.Generic;
using System.Globalization;
using Workbench;

public class WorkbenchMatch : Match
{
    enum Move { HeadOn, Flank = 7, Wait }

    class Creature { float m_MaxT = 0; public float Wait => m_MaxT; }

    class Foe : Creature
    {
        public int Lives { get; set; }
        public bool taunts = false;
        public Move opening = Move.Wait;
        public string greeting = "";
        public List<Move> moves = null;
        public int[] lanes = null;
        public double[] shares = null;
    }

    readonly Foe foe = new Foe();

    public override void Begin()
    {
        CultureInfo.CurrentCulture = new CultureInfo("de-DE");
        Players[0].ApplyTo(foe);
    }

    public override void Tick(float deltaTime)
    {
        var totals = Totals[0];
        totals["max_t"] = foe.Wait;
        totals["lives"] = foe.Lives;
        totals["taunts"] = foe.taunts ? 1 : 0;
        totals["opening"] = (int)foe.opening;
        totals["first_move"] = (int)foe.moves[0];
        totals["first_lane"] = foe.lanes[0];
        totals["first_share"] = foe.shares[0];
        var fault = Rules.Get<string>("fault");
        if (fault == "throw") throw new InvalidOperationException("no " + foe.greeting);
        if (fault == "metric") totals["lives"] = double.PositiveInfinity;
        if (Seconds > 0.05) Finish(fault == "score" ? double.NaN : 1.5, 1e-7);
    }

    public override void Draw(Sketch frame)
    {
        frame.Text(foe.greeting, 0.5, -1.25, 0);
        frame.Rect(0, 0, 1, 1, "floor");
        frame.Line(0, 0, 1, 1, "#ff8800");
        frame.Polygon(new double[] { 0, 0, 1, 0, 0, 1 }, 1);
        Event("Step");
    }
}
