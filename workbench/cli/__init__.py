"""What the features' commands share: how they are found, their common options, and printing."""
