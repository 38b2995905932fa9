"""The library on a simulated cluster; scripts/simulate runs this."""
