namespace Workbench
{
    using System;
    using System.Collections;
    using System.Collections.Generic;
    using System.Globalization;
    using System.Linq;
    using System.Reflection;
    using System.Text.RegularExpressions;

    /// <summary>A player's parameters, or the rules, by their names in game.toml.</summary>
    public class Parameters
    {
        const BindingFlags Declared =
            BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

        readonly Dictionary<string, object> values;

        internal List<Binding> Bindings;  // null except in live play, where all of a match's parameters share them

        public Parameters(object table) { values = (Dictionary<string, object>)table; }

        /// <summary>As a number, bool, string or enum, or an array or List of those.</summary>
        public T Get<T>(string name)
        {
            if (!values.ContainsKey(name)) throw new ArgumentException("game.toml has no parameter " + name);
            return (T)Converted(name, values[name], typeof(T));
        }

        /// <summary>
        /// Sets a field for each, private or not: max_t fills maxT, _maxT or m_MaxT. In live play they follow the sliders.
        /// </summary>
        public void ApplyTo(object target)
        {
            if (target == null) throw new ArgumentException("parameters were applied to an object that is not there");
            foreach (var pair in values)
            {
                var field = Fields(target.GetType()).FirstOrDefault(each => Plain(each.Name) == Plain(pair.Key));
                if (field == null)
                    throw new ArgumentException(
                        $"{target.GetType().Name} has no field {pair.Key}; add one, or remove it from game.toml");
                field.SetValue(target, Converted(pair.Key, pair.Value, field.FieldType));
                Bindings?.RemoveAll(each => each.IsDead || each.IsFor(target, field));
                Bindings?.Add(new Binding(this, pair.Key, target, field));
            }
        }

        /// <summary>Takes new values for the names that it has, and tells whether any was different.</summary>
        internal bool Follow(object table)
        {
            var changes = ((Dictionary<string, object>)table)
                .Where(pair => values.ContainsKey(pair.Key) && Json.Write(pair.Value) != Json.Write(values[pair.Key]))
                .ToList();
            foreach (var change in changes)
            {
                foreach (var binding in Bindings.Where(each => each.Source == this && each.Name == change.Key))
                    binding.Follow(values[change.Key], change.Value);
                values[change.Key] = change.Value;
            }
            return changes.Count > 0;
        }

        static IEnumerable<FieldInfo> Fields(Type type) =>
            type == null ? new FieldInfo[0] : type.GetFields(Declared).Concat(Fields(type.BaseType));

        internal static object Converted(string name, object value, Type type)
        {
            var items = value as List<object>;
            if (items != null && type.IsArray)
            {
                var array = Array.CreateInstance(type.GetElementType(), items.Count);
                for (int n = 0; n < items.Count; n++) array.SetValue(Converted(name, items[n], type.GetElementType()), n);
                return array;
            }
            if (items != null && type.IsGenericType && type.GetGenericTypeDefinition() == typeof(List<>))
            {
                var list = (IList)Activator.CreateInstance(type);
                foreach (var item in items) list.Add(Converted(name, item, type.GetGenericArguments()[0]));
                return list;
            }
            if (type.IsInstanceOfType(value)) return value;
            if (type.IsEnum && value is string)
            {
                var member = Enum.GetNames(type).FirstOrDefault(each => Plain(each) == Plain((string)value));
                if (member != null) return Enum.Parse(type, member);
            }
            if (value is double && type.IsPrimitive && type != typeof(bool) && (type == typeof(float) || (double)value % 1 == 0))
                return Convert.ChangeType(value, type, CultureInfo.InvariantCulture);
            throw new ArgumentException(
                $"{name} does not fit the type {type.Name}; make its type and its table in game.toml agree");
        }

        // The field behind an automatic property is called <MaxT>k__BackingField.
        static string Plain(string name) =>
            Regex.Replace(name.Normalize(), @"^m_|>k__BackingField$|[<_\s\p{Cf}-]", "").ToLowerInvariant();
    }
}
