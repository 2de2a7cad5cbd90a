"""Tournaments: each an event stream, which any worker takes from round to round."""
