"""A given model, personalised to each sample of a cohort and screened."""
