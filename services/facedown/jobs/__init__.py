"""Slow work, on Celery: auditing ended tables, reporting on disputes, archiving."""
