"""Whether time grows in proportion to the matches, and memory not at all."""

from benchmarks.timing import command, row, table


def main(seed):
    command("compile bump")
    table("`run bump medium medium`", "Matches", "Seconds", "Matches a second", "Peak memory")
    for matches, options in (10**5, ""), (10**6, ""), (10**7, ""), (10**6, "--csv rows.csv"):
        cost = command(f"run bump medium medium -n {matches} --seed {seed} {options}")
        what = f"{matches:,}" + " with `--csv`" * bool(options)
        row(what, f"{cost.seconds:.1f}", f"{matches / cost.seconds:,.0f}", f"{cost.megabytes:.0f} MB")
