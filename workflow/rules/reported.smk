# The files that each kind of analysis reports on.
OF_EVERY_NETWORK = """
    summary.json edges.tsv logic.tsv rules.tsv influence.tsv influence_shift.tsv
    attractors.tsv traps.tsv long_run.tsv notes/attractors.txt
"""
OF_CONTROL = """
    problem.json notes/problem.txt holds.tsv hold_curves.tsv notes/holds.txt priming.tsv
    policies.tsv protocols.tsv actions.tsv learning_curves.tsv notes/policies.txt
    shap_actions.tsv shap_residual.tsv shap_trajectory.tsv
"""
OF_A_FIT = """
    samples.tsv notes/data.txt pca.tsv genes.tsv core_values.tsv thresholds.tsv notes/fit.txt
    target.json links.tsv edge_probabilities.tsv edge_frequencies.tsv rule_fit.tsv
    interventions.tsv control_resamples.tsv predictions.tsv next_experiments.tsv
"""
OF_PATIENTS = """
    summary.json screen.json samples.tsv nodes.tsv notes/profiles.txt patients.tsv
    patient_holds.tsv cohort_holds.tsv agreement.tsv responses.tsv
"""


def reported_files(name):
    """Every file that an analysis's page is drawn from."""
    analysis = plan.analyses[name]
    applies = {
        OF_EVERY_NETWORK: not analysis.personalised,
        OF_PATIENTS: analysis.personalised,
        "screen.tsv screen_leaders.tsv screen.json": analysis.screen and not analysis.personalised,
        OF_CONTROL: analysis.steered,
        OF_A_FIT: not analysis.model,
        "recovery.tsv recovery.json": analysis.simulate,
        "validation.tsv notes/validate.txt": analysis.validate_on,
    }
    files = " ".join(group for group, wanted in applies.items() if wanted).split()
    return [f"results/{name}/{file}" for file in files]
