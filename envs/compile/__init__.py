"""Numba support: the cache of kernels, stack arrays, bit sets and random streams."""
