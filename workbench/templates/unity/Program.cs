namespace Workbench
{
    using System;

    /// <summary>Plays the matches without Unity. It is outside Assets, so Unity never sees it.</summary>
    static class Program
    {
        static int Main()
        {
            if (!Session.IsWanted)
            {
                Console.Error.WriteLine("This program is for the workbench to start: try `workbench check-game game.toml`.");
                return 2;
            }
            new Session(() => new WorkbenchMatch(), fps: 50).PlayAll();
            return 0;
        }
    }
}
