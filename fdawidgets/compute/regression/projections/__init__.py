"""Regression by random projections."""
