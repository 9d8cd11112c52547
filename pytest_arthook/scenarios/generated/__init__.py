"""The scenario `generated`: cases from a seed, a model that judges them, and a shrinker."""
