"""The experiments of the two papers: their trials, tables and plots."""
