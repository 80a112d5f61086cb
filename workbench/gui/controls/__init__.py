"""The left side: players and rules, with widgets generated from their declarations."""
