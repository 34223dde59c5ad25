# Seven drugs and their 21 pairs, in a model of the AGS gastric cancer line (Flobak et al. 2015).
analyses:
  ags:
    model: data/drug_pairs/ags.bnet
    screen:
      drugs: data/drug_pairs/drugs.tsv
      # Growth, from -3 to 3.
      readout:
        v_Prosurvival_b1: 1
        v_Prosurvival_b2: 1
        v_Prosurvival_b3: 1
        v_Antisurvival_b1: -1
        v_Antisurvival_b2: -1
        v_Antisurvival_b3: -1
      aim: lower
