"""Writes the declarations of the Fortran and Python bindings from the public headers."""
