namespace Workbench
{
    using System;
    using System.Collections.Generic;
    using System.IO;
    using System.Linq;
    using Table = System.Collections.Generic.Dictionary<string, object>;

    /// <summary>The workbench's protocol, with no engine: it takes jobs in turn, and appends a result for each.</summary>
    public class Session
    {
        static readonly string JobsPath = Environment.GetEnvironmentVariable("WORKBENCH_JOBS");
        static readonly string ResultsPath = Environment.GetEnvironmentVariable("WORKBENCH_RESULTS");

        protected readonly Queue<string> jobs = new Queue<string>(File.ReadAllLines(JobsPath).Where(line => line != ""));
        protected readonly int fps;
        // The workbench has the file open too, to read each line as it comes.
        readonly StreamWriter results =
            new StreamWriter(new FileStream(ResultsPath, FileMode.Append, FileAccess.Write, FileShare.ReadWrite));
        readonly Func<Match> newMatch;
        Table job;

        public Session(Func<Match> newMatch, int fps)
        {
            this.newMatch = newMatch;
            this.fps = fps;
        }

        /// <summary>Whether the workbench started this program.</summary>
        public static bool IsWanted => !string.IsNullOrEmpty(JobsPath) && !string.IsNullOrEmpty(ResultsPath);

        /// <summary>Null once its result is written.</summary>
        public Match Match { get; private set; }

        /// <summary>Whether to take no more jobs after a match that may have left something behind.</summary>
        public bool Isolates { get; set; }

        /// <summary>Plays every job, for a game that needs no engine.</summary>
        public virtual void PlayAll()
        {
            while (Next())
                for (Begin(); Match != null;) Tick(1f / fps);
        }

        /// <summary>Makes the next match. False when there is none.</summary>
        public bool Next()
        {
            while (Match == null && jobs.Count > 0)
            {
                job = (Table)Json.Read(jobs.Dequeue());
                Guarded(() => Prepare(job));
            }
            return Match != null;
        }

        public virtual void Begin() => Step(() => Match.Begin());

        public void Tick(float deltaTime) => Tick(deltaTime, deltaTime);

        public void Tick(float deltaTime, float unscaledDeltaTime) => Step(() =>
        {
            Match.Seconds += unscaledDeltaTime;
            Match.Tick(deltaTime);
        });

        /// <summary>Ends the match as a failure, unless it is over.</summary>
        public void Fail(string reason)
        {
            if (job != null) Report(new Table { ["error"] = reason });
        }

        /// <summary>Stops the whole run, because no match of this game could be trusted.</summary>
        public void Stop(string cause)
        {
            jobs.Clear();
            if (job != null) Report(new Table { ["error"] = cause, ["fatal"] = true });
        }

        protected virtual void Prepare(Table job)
        {
            Match = newMatch();
            Match.Players = ((List<object>)job["players"]).Select(table => new Parameters(table)).ToArray();
            Match.Totals = Match.Players.Select(player => new Dictionary<string, double>()).ToArray();
            Match.Rules = new Parameters(job["rules"]);
            Match.Seed = (int)(double)job["seed"];
            Match.Recording = (bool)job["record"] ? new Sketch() : null;
        }

        void Step(Action play) => Guarded(() =>
        {
            if (Match != null) play();
            if (Match?.Recording != null) Match.Draw(Match.Recording);
            Match?.Recording?.EndFrame();
            if (Match?.FinalScores != null) Report(Result());
        });

        protected void Guarded(Action work)
        {
            try { work(); }
            catch (Exception error) { Fail(error.ToString()); }
        }

        Table Result()
        {
            var result = new Table();
            if (Match.FinalOutcome != null) result["outcome"] = Match.FinalOutcome;
            if (Match.FinalScores.Length > 0) result["scores"] = Match.FinalScores;
            result["seconds"] = Match.Seconds;
            result["metrics"] = Match.Totals;
            if (Match.WasOffered && !Match.HasChangedHands) result["person"] = true;
            if (Match.Recording?.IsBlank == false) result["scenes"] = Match.Recording.ToScenes(fps);
            return result;
        }

        void Report(Table result)
        {
            result["id"] = job["id"];
            if (Isolates && Match?.ResetsItself == false && jobs.Count > 0)
            {
                result["last"] = true;
                jobs.Clear();
            }
            Write(result);
            Drop();
        }

        protected void Write(Table line)
        {
            results.Write(Json.Write(line) + "\n");
            results.Flush();
        }

        protected void Drop()
        {
            job = null;
            Match = null;
        }
    }
}
