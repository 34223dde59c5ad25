# The melanoma paper's premise, in patients who had no part in it: do AXL off, WNT5A off and ROR2 on
# mark the responders, and do the published rules predict there?
#
# GSE91061 (Riaz et al. 2017): the series' supplementary counts, and a sheet with the columns
# sample, patient, visit and response. Liu et al. 2019: log2 TPM and RECIST calls, as PredictioR
# distributes them. As in the paper, responses are complete or partial; stable disease is left out.
reproduction: true

analyses:
  premise:
    model: published:non_responder
    reference_model: published:responder
    preset: paper
    labels: {source: non-responders, reference: responders}
    target: {AXL: 0, WNT5A: 0, ROR2: 1}
    start: [712, 4076, 4078, 4014]
    validate:
      GSE91061:
        counts: data/GSE91061_BMS038109Sample.hg19KnownGene.raw.csv.gz
        samples: data/GSE91061_samples.tsv
        keep: {visit: Pre}
        cohorts: {column: response, source: PD, reference: PRCR}
        subject: patient
      Liu2019:
        counts: data/Liu2019_log2tpm.tsv.gz
        samples: data/Liu2019_samples.tsv
        values: log
        cohorts: {column: recist, source: PD, reference: [CR, PR]}
