"""The learner for real times: genes relax towards saturating functions of their regulators."""
