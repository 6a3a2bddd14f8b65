"""Biomedical events: entities, triggers and links, and the whole events that they make."""
