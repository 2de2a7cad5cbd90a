"""A table as the fold of its events. Pure, and shared by the worker and the audit."""
