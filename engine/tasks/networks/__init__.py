"""Markov logic programs of the user's own."""
