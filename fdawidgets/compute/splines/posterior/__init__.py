"""The Bayesian model behind `fit_curve`. docs/methods-fit-curve.md describes it."""
