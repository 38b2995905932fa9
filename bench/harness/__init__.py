"""Runs Muntin and a peer side by side.

A benchmark is a module bench/NAME/measure.py. Its docstring says what is compared, and its
`measure(bench: Bench) -> Report` builds both sides and passes them to `compare`.
"""
from .method import Failure, Report, Row, Sample, Samples, Side, Target, compare, near
from .programs import Bench, Program

__all__ = ["Bench", "Failure", "Program", "Report", "Row", "Sample", "Samples", "Side", "Target",
           "compare", "near"]
