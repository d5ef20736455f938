"""From a choice of options to the recipe that the engine follows."""
