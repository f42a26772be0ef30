# The filled-in mapping for clinic_sheet.csv, whose patients are simulated.

# What it means when a row says nothing of a symptom.
#   unknown  the safe choice; hardly anyone is then green, since red flags stay open
#   no       only if the table records every symptom that the patient had
unmentioned: no

# An answer id, ignore, or one of: complaint, urgency, urgency_by_diagnosis, condition, treatment, id, patient, simulated.
columns:
  Date: ignore
  Hosp No: patient
  Age: age
  Gender: sex
  Presenting complaint: complaint
  Triage category: urgency
  Final diagnosis: condition
  Notes: ignore
  Simulated: simulated

# Write unknown for a word that should count as an empty cell.
values:
  urgency:
    1: red  # 18 rows
    2: orange  # 51 rows
    3: yellow  # 32 rows
    4: green  # 53 rows
    5: green  # 46 rows
  condition:
    NAD: nothing_abnormal  # 11 rows
    Conjunctivitis: infectious_conjunctivitis  # 8 rows
    PVD: posterior_vitreous_detachment  # 6 rows
    Iritis: anterior_uveitis  # 4 rows
    SCH: subconjunctival_haemorrhage  # 3 rows
    H01.0: blepharitis  # 3 rows
    H16.0 microbial keratitis: corneal_ulcer  # 3 rows
    Corneal FB: corneal_foreign_body  # 3 rows
    H25.1: cataract  # 3 rows
    RD: retinal_detachment  # 2 rows
    LE Iritis: anterior_uveitis  # 1 row
    LE H01.0: blepharitis  # 1 row
    LE NAD: nothing_abnormal  # 1 row
    RE H16.0 microbial keratitis: corneal_ulcer  # 1 row
    RE H01.0: blepharitis  # 1 row
    RE Corneal FB: corneal_foreign_body  # 1 row
    # "*": other  # would leave out every diagnosis that is still open
