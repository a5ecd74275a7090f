"""Reads a track CSV with pandas. Prints the CPU seconds, and the rows."""

import sys
import time

import pandas

start = time.process_time()
table = pandas.read_csv(sys.argv[1], comment="#")
print(time.process_time() - start, len(table))
