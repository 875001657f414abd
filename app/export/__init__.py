"""A game's rules and a trained opponent as WebAssembly or as a C library, from our own kernels."""
