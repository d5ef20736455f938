"""Features for machine learning, and the tables of terms and weights."""
