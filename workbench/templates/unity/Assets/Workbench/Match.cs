namespace Workbench
{
    // In all these files the usings are inside the namespace, so that no class of the game's can hide a name.
    using System.Collections.Generic;

    /// <summary>One match. Each has a new instance, and an exception fails that match alone.</summary>
    public abstract class Match
    {
        /// <summary>Each seat's parameters. There are as many as game.toml has seats.</summary>
        public Parameters[] Players { get; internal set; }

        public Parameters Rules { get; internal set; }

        /// <summary>For a System.Random of your own. UnityEngine.Random is already seeded.</summary>
        public int Seed { get; internal set; }

        /// <summary>The time that a player would have spent so far. It runs on whatever Time.timeScale is.</summary>
        public double Seconds { get; internal set; }

        /// <summary>Each seat's totals for its metrics, as in Totals[0]["shoves"] = 7.</summary>
        public Dictionary<string, double>[] Totals { get; internal set; }

        internal string FinalOutcome;
        internal double[] FinalScores;  // null until the match is over
        internal Sketch Recording;
        internal int? Person;  // the seat, in live play
        internal bool WasOffered, HasChangedHands;

        /// <summary>The name of the scene that Unity loads afresh for each match. Null is the build's first.</summary>
        public virtual string Scene => null;

        /// <summary>
        /// Whether Begin resets all that outlives a scene: static fields, DontDestroyOnLoad objects and changed
        /// ScriptableObjects. If not, Unity is started again for every match, which is slower.
        /// </summary>
        public virtual bool ResetsItself => false;

        /// <summary>Scripts whose use of the screen, the real clock or saves makes no difference to a match.</summary>
        public virtual string[] HarmlessScripts => new string[0];

        /// <summary>Applies the parameters. In Unity it comes after the scene's Awake and OnEnable, before Start.</summary>
        public abstract void Begin();

        /// <summary>Called once a frame, until it calls Finish. A frame is one physics step.</summary>
        public abstract void Tick(float deltaTime);

        /// <summary>Draws this moment for the workbench's arena. It is called only in a match that is being watched.</summary>
        public virtual void Draw(Sketch frame) { }

        /// <summary>
        /// Called in live play when a parameter or rule has changed. Fields that ApplyTo set have followed it already,
        /// so this is for values that were used in some other way.
        /// </summary>
        public virtual void OnChanged() { }

        /// <summary>Whether the person plays this seat, and no bot should. If so, the match is kept as theirs.</summary>
        public bool IsPerson(int seat)
        {
            WasOffered |= seat == Person;
            return seat == Person;
        }

        /// <summary>Ends the match with a score for each seat. The highest wins.</summary>
        public void Finish(params double[] scores) => Finish(null, scores);

        /// <summary>Ends it with the player's outcome: "won", "lost" or "timeout". Scores may follow.</summary>
        public void Finish(string outcome, params double[] scores)
        {
            if (FinalScores != null) return;
            FinalOutcome = outcome;
            FinalScores = scores;
        }

        /// <summary>Puts a mark on the replay's timeline.</summary>
        public void Event(string what, int seat = -1) => Recording?.Event(what, seat);
    }
}
