"""Views: the style, still pictures, one live-figure mechanism, and the explorers built on it."""
