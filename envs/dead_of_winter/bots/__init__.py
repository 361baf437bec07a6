"""The rule-based baselines."""
