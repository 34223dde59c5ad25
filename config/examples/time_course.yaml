# GSE197067: T cells of four donors, activated or left alone, at six uneven times.
# The sheet has the columns sample, Replicates (the donor), Timepoint and Condition.
analyses:
  activation:
    counts: data/GSE197067_counts.tsv.gz
    samples: data/GSE197067_samples.tsv
    subject: Replicates
    time: {column: Timepoint, unit: hours}
    treatment: Condition
    target: {IL2RA: 0, IFNG: 0}
    genes: {include: [BATF, CD69, IL2, IRF4, MYC, NR4A1, TBX21]}
