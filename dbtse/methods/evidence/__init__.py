"""Weighed evidence: every candidate day gets a weighted sum of clues, and a softmax makes a curve."""
