"""From rows of results to summaries, and from summaries to estimates with intervals."""
