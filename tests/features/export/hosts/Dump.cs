// Given classes and files by turns, prints each field as `engines.parse_dump` reads it.

using System;
using System.IO;
using System.Linq;
using System.Text;

static class Dump
{
    static void Main(string[] arguments)
    {
        for (int n = 0; n < arguments.Length; n += 2)
        {
            var type = Type.GetType(arguments[n]);
            var preset = UnityEngine.JsonUtility.FromJson(File.ReadAllText(arguments[n + 1]), type);
            foreach (var field in type.GetFields())
                Console.WriteLine($"{n / 2} {field.Name} {Tagged(field.GetValue(preset))}");
        }
    }

    static string Tagged(object value)
    {
        if (value is Array) return "list " + string.Join(" ", ((Array)value).Cast<object>().Select(Tagged));
        if (value is float) return "real:" + Hex(BitConverter.GetBytes((double)(float)value));
        if (value is bool) return "switch:" + value.ToString().ToLower();
        if (value is int || value is long) return "whole:" + value;
        return "text:" + Hex(Encoding.UTF8.GetBytes(value.ToString()));
    }

    static string Hex(byte[] bytes) => BitConverter.ToString(bytes).Replace("-", "");
}
