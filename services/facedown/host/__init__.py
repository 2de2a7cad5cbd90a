"""The only wiring: what a worker, the jobs and a backup are made of."""
