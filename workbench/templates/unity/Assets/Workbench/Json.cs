namespace Workbench
{
    using System;
    using System.Collections;
    using System.Collections.Generic;
    using System.Globalization;
    using System.Text;
    using System.Text.RegularExpressions;

    /// <summary>JSON as dictionaries, lists, strings, doubles and bools. JsonUtility has no dictionaries.</summary>
    public static class Json
    {
        static readonly Regex Token = new Regex(@"""(?:[^""\\]|\\.)*""|[{}\[\]]|[^\s,:{}\[\]""]+");

        /// <summary>For what the workbench wrote: it does not check commas and colons.</summary>
        public static object Read(string text)
        {
            var tokens = new Queue<string>();
            foreach (Capture token in Token.Matches(text)) tokens.Enqueue(token.Value);
            return Read(tokens);
        }

        public static string Write(object value) => Write(value, new StringBuilder()).ToString();

        static object Read(Queue<string> tokens)
        {
            var token = tokens.Dequeue();
            switch (token)
            {
                case "{":
                    var table = new Dictionary<string, object>();
                    while (tokens.Peek() != "}") table.Add((string)Read(tokens), Read(tokens));
                    tokens.Dequeue();
                    return table;
                case "[":
                    var list = new List<object>();
                    while (tokens.Peek() != "]") list.Add(Read(tokens));
                    tokens.Dequeue();
                    return list;
                case "true": return true;
                case "false": return false;
                case "null": return null;
            }
            if (token[0] == '"') return Regex.Unescape(token.Substring(1, token.Length - 2));
            return double.Parse(token, CultureInfo.InvariantCulture);
        }

        static StringBuilder Write(object value, StringBuilder text)
        {
            if (value is string) return WriteString((string)value, text);
            if (value is bool) return text.Append((bool)value ? "true" : "false");
            if (value is IDictionary)
            {
                text.Append('{');
                foreach (DictionaryEntry entry in (IDictionary)value)
                    Write(entry.Value, WriteString((string)entry.Key, text).Append(':')).Append(',');
                return Close('}', text);
            }
            if (value is IEnumerable)
            {
                text.Append('[');
                foreach (var item in (IEnumerable)value) Write(item, text).Append(',');
                return Close(']', text);
            }
            var number = Convert.ToDouble(value, CultureInfo.InvariantCulture);
            // JSON has no NaN. The workbench takes null for one, and fails the match.
            var finite = !double.IsNaN(number) && !double.IsInfinity(number);
            return text.Append(finite ? number.ToString("R", CultureInfo.InvariantCulture) : "null");
        }

        static StringBuilder Close(char bracket, StringBuilder text)
        {
            if (text[text.Length - 1] == ',') text.Length--;
            return text.Append(bracket);
        }

        static StringBuilder WriteString(string value, StringBuilder text)
        {
            text.Append('"');
            foreach (var letter in value)
            {
                var plain = letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
                if (plain) text.Append(letter);
                else text.Append("\\u").Append(((int)letter).ToString("x4"));
            }
            return text.Append('"');
        }
    }
}
