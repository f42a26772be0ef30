"""Benchmarks. This file keeps an installed package of the same name, as medspaCy brings, from hiding them."""
