"""Plays the matches of Python functions and other programs, which are slow and can fail.

A job becomes one `MatchRequest` for each match (protocol.py). The `Dispatcher` answers those that it can from
the game's `ResultCache`, and hands the rest in chunks to the `ProcessPool`. Each chunk is one run of the
program (programs.py), whose output a `ResultReader` follows. Each line of that becomes a `MatchResult` or a
`Failure`. The dispatcher takes them in the order of the matches, shows them to the `Audit`, which looks for
an ignored seed, leaked state or an edit, and yields each block as `ExternalRows`.
"""
