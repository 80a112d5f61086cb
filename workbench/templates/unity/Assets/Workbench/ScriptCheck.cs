namespace Workbench
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Reflection;
    using System.Reflection.Emit;
    using System.Text.RegularExpressions;

    /// <summary>Reads a game's compiled scripts, to find what would not work in a run as it does for a player.</summary>
    class ScriptCheck
    {
        const BindingFlags Declared = BindingFlags.Instance | BindingFlags.Static
            | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

        static readonly Regex Library = new Regex(@"^(Unity|UnityEngine|TMPro|Cinemachine|System|Workbench)(\.|$)");
        static readonly Dictionary<short, OpCode> Codes =
            typeof(OpCodes).GetFields().Select(field => (OpCode)field.GetValue(null)).ToDictionary(code => code.Value);

        // A pattern of members, and why a script cannot use them.
        readonly Dictionary<string, string> hazards = new Dictionary<string, string>
        {
            [@"^UnityEngine\.(PlayerPrefs\.(Set|Delete)|Application\.persistentDataPath)"] =
                "Matches would share your saves, and overwrite them. Save only if Workbench.Session.IsWanted is false",
        };
        readonly HashSet<Type> seen = new HashSet<Type>();

        public ScriptCheck(bool hasWindow, bool realTime)
        {
            if (!hasWindow)
                hazards[@"\.On(BecameVisible|BecameInvisible|WillRenderObject)$"
                    + @"|^UnityEngine\.(Renderer\.isVisible|CullingGroup$|AudioSource\.(isPlaying|time))"] =
                    "Without a window nothing is seen or heard. In game.toml, put -fast in the place of -batchmode -nographics";
            if (!realTime)
                hazards[@"^UnityEngine\.(WaitForSecondsRealtime$|Time\.(unscaled|fixedUnscaled|realtime)"
                    + @"|AudioSource\.(isPlaying|time)|AudioSettings\.dspTime)|^System\.Threading\.Tasks\.Task\.Delay$"] =
                    "Matches run faster than the real clock. In game.toml, add -realtime to the command";
        }

        /// <summary>What is wrong with the scripts that it has not seen before, or null.</summary>
        public string Faults(IEnumerable<Type> scripts, string[] harmless)
        {
            var uses = (
                from script in scripts
                where seen.Add(script) && !harmless.Contains(script.Name)
                from member in MembersUsedBy(script, harmless)
                from hazard in hazards
                where Regex.IsMatch(member, hazard.Key)
                group $"{script.Name} uses {Shortened(member)}" by hazard.Value
            ).Select(each => $"{string.Join(", ", each.Distinct())}. {each.Key}. ").ToList();
            if (uses.Count == 0) return null;
            return string.Concat(uses) + "If a script's use does no harm, name it in HarmlessScripts of WorkbenchMatch.";
        }

        /// <summary>Its own methods, and all that they call, also by way of other classes of the game's.</summary>
        static IEnumerable<string> MembersUsedBy(Type script, string[] harmless)
        {
            var pending = new Queue<MethodBase>();
            for (var type = script; type != null && !IsLibrary(type); type = type.BaseType)
                foreach (var method in MethodsOf(type)) pending.Enqueue(method);
            var visited = new HashSet<object>();
            while (pending.Count > 0)
            {
                var method = pending.Dequeue();
                var owner = method.DeclaringType;
                // By its token, since a generic method may call itself with ever new types.
                if (owner == null || !visited.Add(Tuple.Create(method.Module, method.MetadataToken))) continue;
                if (harmless.Contains(owner.Name)) continue;
                yield return NameOf(method);
                if (IsLibrary(owner)) continue;
                foreach (var callee in Callees(method)) pending.Enqueue(callee);
            }
        }

        static bool IsLibrary(Type type) => Library.IsMatch(type.Namespace ?? "");

        static IEnumerable<MethodBase> MethodsOf(Type type) =>
            type.GetMethods(Declared).Cast<MethodBase>().Concat(type.GetConstructors(Declared));

        static string NameOf(MethodBase method) =>
            method.DeclaringType + (method.IsConstructor ? "" : "." + Regex.Replace(method.Name, "^get_", ""));

        static string Shortened(string member) => Regex.Replace(member, @"^UnityEngine\.|^.*\.(?=On[A-Z])", "");

        static List<MethodBase> Callees(MethodBase method)
        {
            var callees = new List<MethodBase>();
            try
            {
                // The compiler moves the body of a coroutine or an async method into a class of its own.
                var machine = method.GetCustomAttribute<System.Runtime.CompilerServices.StateMachineAttribute>();
                if (machine != null) callees.AddRange(MethodsOf(machine.StateMachineType));
                var typeArguments = method.DeclaringType.GetGenericArguments();
                var methodArguments = method.IsGenericMethod ? method.GetGenericArguments() : null;
                foreach (var token in MethodTokens(method.GetMethodBody()?.GetILAsByteArray() ?? new byte[0]))
                {
                    var callee = method.Module.ResolveMethod(token, typeArguments, methodArguments);
                    callees.Add(callee);
                    if (callee.IsConstructor && callee.DeclaringType.Name.StartsWith("<"))
                        callees.AddRange(MethodsOf(callee.DeclaringType));
                }
            }
            catch (Exception)
            {
                // IL2CPP keeps no code to read, and a method may refer to an assembly that the build lacks.
            }
            return callees;
        }

        static IEnumerable<int> MethodTokens(byte[] body)
        {
            for (var at = 0; at < body.Length;)
            {
                var code = Codes[body[at] == 0xFE ? (short)(0xFE00 | body[at + 1]) : body[at]];
                at += code.Size;
                if (code.OperandType == OperandType.InlineMethod) yield return BitConverter.ToInt32(body, at);
                at += OperandSize(code.OperandType, body, at);
            }
        }

        static int OperandSize(OperandType type, byte[] body, int at)
        {
            switch (type)
            {
                case OperandType.InlineNone: return 0;
                case OperandType.ShortInlineBrTarget:
                case OperandType.ShortInlineI:
                case OperandType.ShortInlineVar: return 1;
                case OperandType.InlineVar: return 2;
                case OperandType.InlineI8:
                case OperandType.InlineR: return 8;
                case OperandType.InlineSwitch: return 4 + 4 * BitConverter.ToInt32(body, at);
                default: return 4;
            }
        }
    }
}
