// A stand-in for the little of Unity that the exports and the example use, after its scripting reference.

using System;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;

namespace UnityEngine
{
    // It takes only what Unity's serializer does, and throws wherever Unity would stay silent.
    public static class JsonUtility
    {
        const string Pair = @"""(\w+)"": *(""(?:\\.|[^""\\])*""|\[[^\]]*\]|[^,\s]+)";

        public static T FromJson<T>(string json) => (T)FromJson(json, typeof(T));

        public static object FromJson(string json, Type type)
        {
            var given = Regex.Matches(json, Pair).Cast<Match>()
                .ToDictionary(pair => pair.Groups[1].Value, pair => pair.Groups[2].Value);
            if (!type.IsSerializable || given.Count != type.GetFields().Length)
                throw new ArgumentException("The JSON does not fit " + type);
            var result = Activator.CreateInstance(type);
            foreach (var field in type.GetFields())
                field.SetValue(result, Parse(given[field.Name], field.FieldType));
            return result;
        }

        static object Parse(string text, Type type)
        {
            if (type == typeof(string)) return Regex.Unescape(text.Substring(1, text.Length - 2));
            if (type.IsEnum) return Enum.ToObject(type, int.Parse(text));
            if (!type.IsArray) return Convert.ChangeType(text, type, CultureInfo.InvariantCulture);
            var items = text.Trim('[', ']').Split(',');
            var array = Array.CreateInstance(type.GetElementType(), items.Length);
            for (int n = 0; n < items.Length; n++) array.SetValue(Parse(items[n], type.GetElementType()), n);
            return array;
        }
    }

    public class MonoBehaviour
    {
        public Transform transform = new Transform();

        public void SendMessage(string method) =>
            GetType().GetMethod(method, BindingFlags.Instance | BindingFlags.NonPublic).Invoke(this, null);
    }

    public class TextAsset { public string text; }
    public class Transform { public Vector2 position; }
    public static class Time { public static float fixedDeltaTime = 1f / 60f; }
    public static class Debug { public static void Log(object message) => Console.WriteLine(message); }

    public static class Mathf
    {
        public static int Max(int a, int b) => Math.Max(a, b);
        public static float Max(float a, float b) => Math.Max(a, b);
        public static int FloorToInt(float value) => (int)Math.Floor(value);
    }

    public static class Random
    {
        static readonly System.Random source = new System.Random(1);
        public static float value => (float)source.NextDouble();
        public static float Range(float low, float high) => low + value * (high - low);
    }

    public struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) { this.x = x; this.y = y; }
        public static Vector2 up => new Vector2(0, 1);
        public static Vector2 right => new Vector2(1, 0);
        public static Vector2 down => new Vector2(0, -1);
        public static Vector2 left => new Vector2(-1, 0);
        public float sqrMagnitude => Dot(this, this);
        public static float Dot(Vector2 a, Vector2 b) => a.x * b.x + a.y * b.y;
        public static Vector2 operator -(Vector2 a, Vector2 b) => new Vector2(a.x - b.x, a.y - b.y);
    }
}
