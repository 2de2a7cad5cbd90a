"""What follows from audited games: results, ratings, and the ways to find opponents."""
