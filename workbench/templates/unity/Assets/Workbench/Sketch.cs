namespace Workbench
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using Table = System.Collections.Generic.Dictionary<string, object>;

    /// <summary>
    /// Collects the shapes that the workbench's arena draws, a frame for each step. A look is a seat
    /// (from 0), "#rrggbb", or an ink: "floor", "marking", "hazard", "warning" or "text".
    /// </summary>
    public class Sketch
    {
        readonly List<List<Table>> frames = new List<List<Table>>();
        List<Table> items = new List<Table>();
        double[] view = { -10, 10, 10, -10 };

        /// <summary>What the arena shows, in the game's units.</summary>
        public void View(double left, double top, double right, double bottom) => view = Rounded(left, top, right, bottom);

        public void Circle(double x, double y, double radius, object look) => Add("circle", look, x, y, radius);

        public void Rect(double x, double y, double width, double height, object look) => Add("rect", look, x, y, width, height);

        public void Line(double x, double y, double toX, double toY, object look) => Add("line", look, x, y, toX, toY);

        /// <summary>The corners are x, y, x, y and so on.</summary>
        public void Polygon(double[] corners, object look) => Add("polygon", look, corners);

        public void Text(string words, double x, double y, object look) => Add("at", look, x, y)["text"] = words;

        /// <summary>The scoreboard, with a score for each seat.</summary>
        public void Scores(params int[] scores) => items.Add(new Table { ["scores"] = scores.Clone() });

        internal void Event(string what, int seat) =>
            items.Add(seat < 0 ? new Table { ["event"] = what } : new Table { ["event"] = what, ["seat"] = seat });

        internal bool IsBlank => frames.All(frame => frame.Count == 0);

        internal void EndFrame()
        {
            frames.Add(items);
            items = new List<Table>();
        }

        internal Table ToScenes(int fps) => new Table { ["view"] = view, ["fps"] = fps, ["frames"] = frames };

        Table Add(string shape, object look, params double[] numbers)
        {
            var item = new Table { [shape] = Rounded(numbers), [look is int ? "seat" : "ink"] = look };
            items.Add(item);
            return item;
        }

        static double[] Rounded(params double[] numbers) => Array.ConvertAll(numbers, number => Math.Round(number, 3));
    }
}
