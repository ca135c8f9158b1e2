"""Documents, sentences with offsets, tokens and languages."""
