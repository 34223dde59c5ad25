# A published model of BRAF signalling, personalised to melanoma and colorectal cell lines, and
# checked against their measured responses. Model and data: Béal et al. 2021.
analyses:
  braf:
    model: data/braf/BRAF_Model.bnd
    counts: data/braf/levels.csv
    values: levels
    mutations: data/braf/mutations.csv
    node_genes: data/braf/node_genes.tsv
    screen:
      # Proliferation has two levels. This is its mean level, from 0 to 1.
      readout: {Proliferation_b1: 0.5, Proliferation_b2: 0.5}
      aim: lower
    response:
      table: data/braf/outcomes.tsv
      column: measured
      by: screen
      treatment: BRAF=0
      # A high drug score means that a line grows on; a high CRISPR score, that it needs BRAF.
      high_is: {Drug: bad, CRISPR: good}
      beside: authors_score
