"""Semantic roles: sentences with trees in, frames out."""
