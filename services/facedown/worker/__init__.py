"""The engine worker: it checks, appends, folds, and sends each viewer its own updates."""
