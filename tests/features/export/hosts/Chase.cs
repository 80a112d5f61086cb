// Given a preset, a number of ticks and places of the opponent, prints the example's odds for each place.
// Then it prints the tick and the direction of every press against the last.

using System;
using System.IO;
using BumpExample;
using UnityEngine;

static class Chase
{
    static void Main(string[] arguments)
    {
        var preset = new TextAsset { text = File.ReadAllText(arguments[0]) };
        var chaser = new Chaser { preset = preset, opponent = new Transform() };
        chaser.SendMessage("Start");
        chaser.transform.position = new Vector2(2, -1);
        for (int n = 2; n < arguments.Length; n += 2)
        {
            var offset = new Vector2(float.Parse(arguments[n]), float.Parse(arguments[n + 1]));
            chaser.opponent.position = new Vector2(2 + offset.x, offset.y - 1);
            Console.WriteLine("odds " + string.Join(" ", chaser.Odds(offset)));
        }
        int tick = 0;
        chaser.Pressed += direction => Console.WriteLine($"press {tick} {direction.x} {direction.y}");
        while (++tick <= int.Parse(arguments[1])) chaser.SendMessage("FixedUpdate");
    }
}
