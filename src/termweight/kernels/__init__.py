"""Python compiled by Numba: arrays in, arrays out, and the GIL released."""
