"""Forms that are generated from the declarations of parameters and rules."""
