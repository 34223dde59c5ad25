# Run this with: pbnflow run --cores all
# Every setting is described in docs/config.md of the pbnflow repository.
seed: 1

analyses:
  # This one runs as it is, on simulated counts. Replace it with one of those below.
  example:
    simulate: {subjects: 60}

  # my_study:                    # writes results/my_study/
  #   counts: counts.csv         # genes in rows; or, for a public series, geo: GSE78220
  #   samples: samples.tsv       # one row per sample
  #   cohorts:
  #     column: response
  #     source: [resistant]      # the state to steer away from
  #     reference: [sensitive]
  #   subject: patient           # optional
  #   time: {column: visit, order: [before, after]}  # needed for a recommendation
  #   genes: {include: [AXL], pathway: hsa05235, top: 12}  # optional
  #   target: {AXL: 0}           # optional: else taken from what separates the cohorts

  # my_time_course:
  #   counts: counts.csv
  #   samples: samples.tsv
  #   time: {column: hours}
  #   treatment: drug            # optional: a column of outside influences
  #   perturbed: knock_down      # optional: a column of held genes, as STAT1=0

  # my_model:
  #   model: network.bnet
  #   start: {A: 1, B: 0}        # genes left out are uniform
  #   target: {C: 1}
  #   horizon: 15
