"""Helpers for a course on activation functions."""
