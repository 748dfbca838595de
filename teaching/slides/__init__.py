"""A reveal.js deck for each lesson, made from the notebook and its cell metadata."""
