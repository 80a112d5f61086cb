namespace Workbench
{
    using System;
    using System.Reflection;

    /// <summary>A field that ApplyTo has set, and that follows its parameter in live play.</summary>
    class Binding
    {
        public readonly Parameters Source;
        public readonly string Name;

        readonly WeakReference target;
        readonly FieldInfo field;
        object written;
        double share = 1;  // of the parameter. It is kept unrounded, so that a drag there and back changes nothing

        public Binding(Parameters source, string name, object target, FieldInfo field)
        {
            Source = source;
            Name = name;
            this.target = new WeakReference(target);
            this.field = field;
            written = field.GetValue(target);
        }

        public bool IsDead => !target.IsAlive;

        public bool IsFor(object owner, FieldInfo member) => ReferenceEquals(target.Target, owner) && field == member;

        /// <summary>A number that the game has changed, such as health, keeps its share of the parameter.</summary>
        public void Follow(object old, object value)
        {
            var owner = target.Target;
            if (owner == null) return;
            var present = field.GetValue(owner);
            if (value is double && !Equals(present, written))
            {
                if (Equals(present, Fitted(old))) share = 1;
                else if ((double)old != 0) share = Convert.ToDouble(present) / (double)old;
                else return;  // no number is a share of nothing
            }
            written = Fitted(share == 1 ? value : Rounded(share * (double)value));
            field.SetValue(owner, written);
        }

        object Fitted(object value) => Parameters.Converted(Name, value, field.FieldType);

        // Rounding never gives 0, or a slider could kill a wounded enemy.
        double Rounded(double number) =>
            written is float || written is double ? number : Math.Sign(number) * Math.Max(1, Math.Round(Math.Abs(number)));
    }
}
