"""Pure: a record in, a verdict and a story out."""
