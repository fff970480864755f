"""Rewrites a design's Verilog, so that a cycle evaluates only logic whose inputs have changed."""
