namespace Workbench
{
    using System;
    using System.Collections.Generic;
    using System.Diagnostics;
    using System.IO;
    using System.Linq;
    using System.Threading;
    using Table = System.Collections.Generic.Dictionary<string, object>;

    /// <summary>The live link, with no engine: it takes its jobs from the workbench's orders, and follows them midway.</summary>
    public class LiveSession : Session
    {
        const double SilentSeconds = 5;  // after so long without a line, the workbench has gone
        const double CatchUpSeconds = 0.1;  // a game that has fallen further behind does not race to make up for it

        static readonly string OrdersPath = Environment.GetEnvironmentVariable("WORKBENCH_LIVE");

        readonly StreamReader orders =
            new StreamReader(new FileStream(OrdersPath, FileMode.Open, FileAccess.Read, FileShare.ReadWrite));
        readonly Stopwatch silence = Stopwatch.StartNew();
        string unfinished = "";
        Table order;
        Match latest;  // unlike Match, it stays when it is over

        public LiveSession(Func<Match> newMatch, int fps) : base(newMatch, fps) { jobs.Clear(); }

        /// <summary>Whether the workbench started this program to be played live.</summary>
        public static bool IsOrdered => IsWanted && !string.IsNullOrEmpty(OrdersPath);

        public bool IsAlone { get; private set; }

        /// <summary>Whether the program should exit, so that the workbench can start it afresh.</summary>
        public bool IsRelaunching { get; private set; }

        public bool IsPaused => order != null && (bool)order["paused"] && !IsAlone;

        public float Speed => order == null ? 1f : (float)(double)order["speed"];

        public bool IsBetweenMatches => latest != null && Match == null && jobs.Count == 0 && !IsRelaunching;

        /// <summary>What the person should be told, or null.</summary>
        public string Notice =>
            IsAlone ? "The workbench has gone. The game goes on with the last values"
            : IsBetweenMatches ? "1 too easy    2 right    3 too hard    Enter again"
            : IsPaused ? "Paused by the workbench"
            : null;

        /// <summary>Plays in real time until the workbench has gone and the match is over.</summary>
        public override void PlayAll()
        {
            var clock = Stopwatch.StartNew();
            double due = 0;
            while (!IsRelaunching && !(IsAlone && Match == null))
            {
                var wasAlone = IsAlone;
                Listen();
                if (IsAlone && !wasAlone) Console.Error.WriteLine(Notice);
                var now = clock.Elapsed.TotalSeconds;
                if (Match == null && Next()) Begin();
                if (Match == null || IsPaused) due = now;
                if (now > due)
                {
                    due = Math.Max(due, now - CatchUpSeconds) + 1.0 / fps / Speed;
                    Tick(1f / fps);
                }
                else Thread.Sleep(4);
            }
        }

        public override void Begin()
        {
            if (Match != null) Acknowledge();
            base.Begin();
        }

        /// <summary>Acts on the newest order, if one has come. Call it in every frame.</summary>
        public void Listen()
        {
            var line = NewestLine();
            if (line == null || IsRelaunching) return;
            var before = order;
            order = (Table)Json.Read(line);
            if (before == null || !order["id"].Equals(before["id"]) || jobs.Count > 0) Replace(line);
            else
            {
                if (Match != null) Guarded(Follow);
                Acknowledge();
            }
        }

        /// <summary>Asks for the next match. The last one felt "too easy", "right" or "too hard", or null.</summary>
        public void Again(string felt)
        {
            var line = new Table { ["id"] = order["id"], ["again"] = true };
            if (felt != null) line["felt"] = felt;
            Write(line);
        }

        protected override void Prepare(Table job)
        {
            base.Prepare(job);
            latest = Match;
            Match.Person = Person;
            Match.Rules.Bindings = new List<Binding>();
            foreach (var player in Match.Players) player.Bindings = Match.Rules.Bindings;
        }

        int? Person => (int?)(double?)order["person"];

        string NewestLine()
        {
            var lines = (unfinished + orders.ReadToEnd()).Split('\n');
            unfinished = lines.Last();
            if (lines.Length > 1) silence.Restart();
            IsAlone = silence.Elapsed.TotalSeconds > SilentSeconds;
            return lines.Take(lines.Length - 1).LastOrDefault(line => line.Trim() != "");
        }

        void Replace(string job)
        {
            Drop();
            jobs.Clear();
            IsRelaunching = Isolates && latest?.ResetsItself == false;
            if (IsRelaunching) Write(new Table { ["id"] = order["id"], ["relaunch"] = true });
            else jobs.Enqueue(job);
        }

        void Follow()
        {
            Match.HasChangedHands |= Match.Person != Person;
            Match.Person = Person;
            var changed = Match.Rules.Follow(order["rules"]);
            var players = (List<object>)order["players"];
            for (int seat = 0; seat < Match.Players.Length; seat++) changed |= Match.Players[seat].Follow(players[seat]);
            if (changed) Match.OnChanged();
        }

        void Acknowledge() =>
            Write(new Table { ["id"] = order["id"], ["heard"] = order["serial"], ["progress"] = latest?.Seconds ?? 0 });
    }
}
