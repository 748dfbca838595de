"""Exercises: one checking mechanism, and a module of questions for each lesson."""
