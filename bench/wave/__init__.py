"""Without this file, Python would import its own module for sound files in place of this one."""
