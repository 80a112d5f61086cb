namespace Workbench
{
    using System;

    /// <summary>Plays the matches without Unity. It is outside Assets, so Unity never sees it.</summary>
    static class Program
    {
        const int Fps = 50;

        static int Main()
        {
            if (!Session.IsWanted)
            {
                Console.Error.WriteLine("This program is for the workbench to start: try `workbench check-game game.toml`.");
                return 2;
            }
            Func<Match> newMatch = () => new WorkbenchMatch();
            var session = LiveSession.IsOrdered ? new LiveSession(newMatch, Fps) : new Session(newMatch, Fps);
            session.PlayAll();
            return 0;
        }
    }
}
