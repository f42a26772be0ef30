# The questionnaire. Model-written; not reviewed by clinicians. docs/knowledge.md explains every field.

# Named rules, for use in this file and the others.
definitions:
  sight_loss: reduced_vision or field_defect
  sight_symptom: >-
    sight_loss or distortion or flashes or floaters or halos or glare or colour_change or night_blindness
    or peripheral_loss or sight_blackout
  painful_eye: eye_pain != none
  light_hurts: photophobia != none
  pain_symptom: painful_eye or light_hurts or eyelid_pain
  inflamed: red_eye in (mild, marked)
  other_symptom: >-
    red_eye != none or headache != none or double_vision or squint or nystagmus or lid_lump or lid_swelling
    or lid_crusting or lid_turned or inner_corner_swelling or ptosis or sunken_eye or bulging_eye
    or spot_on_white or conjunctival_swelling or spot_on_cornea or cloudy_cornea or white_pupil
    or unequal_pupils or blood_in_eye or dryness or stinging or burning or eye_fatigue or itching or gritty
    or discharge or watering or nausea or fever or jaw_or_scalp_pain or stroke_signs or facial_droop
    or forehead_rash or lashes_rubbing or lid_twitch
  injured: blunt_injury or foreign_body or head_injury
  nerve_sign: ptosis or squint or nystagmus or unequal_pupils
  head_symptom: >-
    headache != none or sight_loss or sight_blackout or double_vision or nerve_sign or facial_droop or head_injury
  past_surgery: >-
    eye_surgery has cataract or eye_surgery has refractive or eye_surgery has glaucoma
    or eye_surgery has retina or eye_surgery has injection or eye_surgery has corneal_graft
    or eye_surgery has other

# All the questions in order, gravest first, as the nurse's grid and the FHIR Questionnaire show them. The interview
# chooses among them. It lists a checklist's item under its topic, or else with any others, so word it to fit.
screens:
  - id: emergency
    title: First, three safety checks
    parts: [chemical_splash, penetrating_injury, stroke_signs]
  - id: chemical_details
    title: More about the chemical
    parts: [chemical_kind, chemical_time, chemical_rinsed]
  - id: sight
    title: Your sight
    parts:
      - text: Has your sight changed in any of these ways?
        checklist: [reduced_vision, field_defect, double_vision, flashes, floaters, distortion]
      - text: Have you noticed any of these?
        checklist: [halos, glare, colour_change, night_blindness, peripheral_loss, sight_blackout]
  - id: sight_details
    title: More about your sight
    parts:
      - vision_onset
      - vision_persistent
      - vision_duration
      - vision_eyes
      - vision_worsening
      - sight_left
      - shadow_duration
      - floaters_duration
      - text: Is any of this true of your sight?
        checklist: [blur_distance, blur_near, clears_on_blinking, helped_by_lighting, slow_light_recovery]
  - id: double_vision_details
    title: More about seeing double
    parts: [double_vision_duration, double_vision_cover]
  - id: pain
    title: Pain
    parts: [eye_pain, photophobia, eyelid_pain, headache]
  - id: pain_details
    title: More about the eye pain
    parts:
      - pain_score
      - pain_persistent
      - {text: Is this true?, checklist: [pain_on_movement]}
      - pain_duration
      - pain_eyes
      - pain_worsening
  - id: headache_details
    title: Headache and migraine
    parts: [thunderclap, headache_duration, usual_migraine]
  - id: about_you
    title: About you
    parts:
      - age
      - eye_surgery
      - {text: Is this true?, checklist: [contact_lenses]}
      - sex
  - id: lead_up
    title: What else has happened
    parts:
      - surgery_elapsed
      - text: Did any of these happen before the problem began?
        checklist: [blunt_injury, foreign_body, contact_lens_problem, arc_exposure, common_cold]
      - text: Did any of these happen?
        checklist: [head_injury, heat_burn, explosion, fumes, body_fluid]
      - text: Do you have any of these as well?
        checklist: [facial_droop, jaw_or_scalp_pain, fever, nausea, forehead_rash]
      - unwell_child
  - id: look
    title: How your eye looks
    parts:
      - red_eye
      - text: Look at the coloured part and the black centre. Can you see any of these?
        checklist: [unequal_pupils, blood_in_eye, spot_on_cornea, cloudy_cornea, white_pupil]
      - text: Look at the whole eye. Can you see any of these?
        checklist: [bulging_eye, sunken_eye, squint, nystagmus, conjunctival_swelling, spot_on_white]
  - id: lids
    title: Your eyelids, and how your eye feels
    parts:
      - text: Is anything wrong with your eyelids?
        checklist: [lid_swelling, ptosis, inner_corner_swelling, lid_lump, lid_crusting, lid_turned]
      - text: Is either of these true?
        checklist: [lashes_rubbing, lid_twitch]
      - text: Is your eye any of these?
        checklist: [discharge, watering, gritty, itching, dryness, burning, stinging, eye_fatigue]
  - id: other_details
    title: More about these other problems
    parts:
      - droop_duration
      - sign_duration
      - redness_duration
      - other_duration
      - other_eyes
      - other_persistent
      - other_worsening
  - id: warning_signs
    title: A few more checks
    parts:
      - surgery_days
      - text: Is any of this true of your eye?
        checklist: [pointed_object, cut_lid, bleeding_from_eye, lid_swollen_shut, profuse_pus]
      - text: Have you had any of these with this problem?
        checklist: [trouble_swallowing, fainting, stiff_neck, dizziness, tingling_limbs, rash_or_mouth_ulcers]
  - id: health
    title: Your health
    parts:
      - systemic
      - eye_history
      - medicines_taken
      - other_risks
      - text: Is either of these true?
        checklist: [allergy, family_history]
      - text: Is any of this true?
        checklist: [pregnant, only_seeing_eye, treatment_failed, examined]
      - acuity
  - id: examination
    title: What the examination found
    parts:
      - acuity_other_eye
      - pinhole_acuity
      - pressure_right
      - pressure_left
      - ph_right
      - ph_left
      - afferent_pupil_defect
      - fluorescein_staining
      - hypopyon

questions:
  # The patient
  - id: age
    group: patient
    label: Age
    text: How old are you?
    for_carer: How old is %(patient)s?
    hint: In years, or like 3 weeks.
    range: [0, 120]
    unit: years
    steps: [0.1, 1, 6, 13, 20, 30, 40, 50, 60, 70, 80]
  - id: sex
    group: patient
    label: Sex
    text: What is your sex?
    for_carer: What sex is %(patient)s?
    options: {female: Female, male: Male, other: Other}
  - id: systemic
    group: patient
    label: General health
    text: Do you have any of these?
    for_carer: Does %(patient)s have any of these?
    several: yes
    options:
      diabetes: Diabetes
      hypertension: High blood pressure
      vascular: Heart trouble, uneven heartbeat, high cholesterol or stroke
      autoimmune: Autoimmune illness, like rheumatoid arthritis
      thyroid: Thyroid problem
      immunocompromised: Weak immune system
      anticoagulant: Blood-thinning medicine
      none: None of these
  - id: allergy
    group: patient
    label: Allergies
    text: Allergies, asthma or eczema
  - id: eye_history
    group: patient
    label: Eye problems before this one
    text: Before this, did you have any of these?
    for_carer: Before this, did %(patient)s have any of these?
    several: yes
    options:
      glaucoma: Glaucoma
      cataract: Cataract
      macular_degeneration: Macular degeneration
      diabetic_retinopathy: Eye damage from diabetes
      retinal_detachment: Detached retina
      uveitis: Uveitis or iritis
      herpes: Herpes or shingles in the eye
      short_sight: Short sight (distance glasses)
      long_sight: Long sight
      dry_eye: Dry eyes
      past_injury: Eye injury
      none: None of these
  - id: eye_surgery
    group: patient
    label: Eye operations
    text: Which eye operations have you had?
    for_carer: Which eye operations has %(patient)s had?
    several: yes
    options:
      cataract: Cataract
      refractive: Laser or lens, to replace glasses
      glaucoma: Glaucoma
      retina: Retina
      injection: Injection into the eye
      corneal_graft: Cornea transplant
      other: Other
      none: None of these
  - id: surgery_elapsed
    group: patient
    label: Time since the last eye operation
    text: When was the last eye operation or injection?
    options: {under_2_months: Under 2 months ago, over_2_months: Over 2 months ago}
    ask_if: past_surgery
  - id: family_history
    group: patient
    label: Similar problem in the family
    text: Relatives have this too
  - id: contact_lenses
    group: patient
    label: Wears contact lenses
    text: I wear contact lenses
    for_carer: Wears contact lenses
  - id: acuity
    group: patient
    label: Sight test result
    text: Sight test result
    hint: Bad eye, with glasses, like 6/12.
    range: [0, 2]
    unit: decimal_acuity
    steps: [0.03, 0.15, 0.4, 0.75]
    worse: lower
  - id: surgery_days
    group: patient
    optional: yes
    label: Days since the eye operation
    text: How many days ago was the eye operation or injection?
    range: [0, 365]
    steps: [8, 15]
    ask_if: past_surgery and surgery_elapsed = under_2_months
  - id: pregnant
    group: patient
    optional: yes
    label: Pregnant
    text: Pregnant, or gave birth under 6 weeks ago
    ask_if: sex != male and age >= 10 and age < 60 and (sight_symptom or double_vision or headache != none)
  - id: only_seeing_eye
    group: patient
    optional: yes
    label: Only seeing eye
    text: It's the only good eye
    ask_if: sight_symptom or painful_eye or inflamed or injured
  - id: medicines_taken
    group: patient
    optional: yes
    label: Drugs that can harm the eye
    text: Do you take any of these?
    for_carer: Does %(patient)s take any of these?
    several: yes
    options:
      steroid: Steroid drops or tablets, like prednisolone
      topiramate: Topiramate
      hydroxychloroquine: Hydroxychloroquine or chloroquine
      ethambutol: Ethambutol
      new_medicine: Anything new, within 2 months
      none: None of these
    ask_if: sight_symptom or painful_eye or inflamed or rash_or_mouth_ulcers
  - id: other_risks
    group: patient
    optional: yes
    label: Other risks
    text: Do any of these apply to you?
    for_carer: Do any of these apply to %(patient)s?
    several: yes
    options:
      cancer: Cancer, within 5 years
      hospital_stay: Hospital stay or drip, within 2 months
      injected_drugs: Injecting drugs
      sexual_infection: Possible sexually transmitted infection
      none: None of these
    ask_if: age >= 12 and (sight_loss or floaters or double_vision or discharge or headache != none)
  - id: treatment_failed
    group: patient
    optional: yes
    label: Treatment has not helped
    text: Treatment has not helped
  - id: examined
    group: patient
    detail: yes
    optional: yes
    label: Has the results of an eye examination
    text: I have notes from an eye examination

  # Events
  - id: penetrating_injury
    group: event
    label: Eye cut, stabbed or hit by a fast fragment
    text: Was the eye cut, stabbed or hit by a fast fragment?
    hint: Like glass, a pellet, or metal from hammering or grinding.
  - id: blunt_injury
    group: event
    label: Blow to the eye
    text: Blow on or near the eye
  - id: foreign_body
    group: event
    label: Something in the eye, or a scratch
    text: Something in the eye, or a scratch
  - id: contact_lens_problem
    group: event
    label: Began with contact lens wear
    text: It began while wearing contact lenses
  - id: chemical_splash
    group: event
    label: Chemical in the eye
    text: Did a chemical get in the eye?
    hint: Like bleach, cleaner, cement, spray or a laundry capsule. If so, rinse gently with water now.
  - id: arc_exposure
    group: event
    label: Welding or strong ultraviolet light
    text: Welding, sunbed, ultraviolet lamp or snow glare, within 2 days
    hint: Not ordinary sunshine.
  - id: common_cold
    group: event
    label: Recent cold or sinus infection
    text: Recent cold or sinus infection
  - id: head_injury
    group: event
    optional: yes
    label: Blow to the head
    text: Hit head or fell badly, within a month
  - id: heat_burn
    group: event
    optional: yes
    label: Burn from heat
    text: Burn on or near the eye
  - id: explosion
    group: event
    optional: yes
    label: Firework or explosion
    text: Firework or explosion
  - id: fumes
    group: event
    optional: yes
    label: Fumes or gas
    text: Chemical fumes or gas in the eye
  - id: body_fluid
    group: event
    optional: yes
    label: Splash of blood or body fluid
    text: Someone's blood or body fluid in the eye
  - id: pointed_object
    group: event
    optional: yes
    label: Hit by a pellet or a pointed object
    text: Hit by a pellet or something pointed
    ask_if: blunt_injury or foreign_body
  - id: chemical_kind
    group: event
    detail: yes
    optional: yes
    label: Kind of chemical
    text: What kind of chemical was it?
    options:
      corrosive: Bleach, oven or drain cleaner, acid, or a laundry capsule
      cement: Cement, lime or plaster
      glue: Superglue or nail glue
      mild: Soap, shampoo or make-up
      other: Something else
    ask_if: chemical_splash = yes and known
  - id: chemical_time
    group: event
    detail: yes
    optional: yes
    label: Chemical got in
    text: When did the chemical get in?
    ordered: yes
    options: {under_1_hour: Less than an hour ago, under_1_day: Less than a day ago, over_1_day: More than a day ago}
    ask_if: chemical_splash = yes and known
  - id: chemical_rinsed
    group: event
    detail: yes
    optional: yes
    label: Rinsed for 20 minutes
    text: Has the eye been rinsed for at least 20 minutes?
    ask_if: chemical_splash = yes and known

  # Vision
  - id: reduced_vision
    group: vision
    label: Blurred, dim or lost sight
    text: Blurred, dim or lost sight
    for_carer: Does %(patient)s have poor or lost sight, or seem not to see as usual?
  - id: field_defect
    group: vision
    label: Shadow, curtain or missing patch
    text: Shadow, curtain or blank patch
  - id: distortion
    group: vision
    label: Bent or wavy lines
    text: Lines look wavy, or things the wrong size
  - id: glare
    group: vision
    label: Dazzled by lights
    text: Dazzled by lights
  - id: halos
    group: vision
    label: Rings around lights
    text: Rings around lights
  - id: flashes
    group: vision
    label: Flashes of light
    text: Flashes of light
  - id: floaters
    group: vision
    label: New floating spots
    text: New floating spots
  - id: colour_change
    group: vision
    label: Colours faded or confusing
    text: Colours faded or confusing
  - id: night_blindness
    group: vision
    label: Poor sight in dim light
    text: Poor sight in dim light
  - id: blur_distance
    group: vision
    label: Blur mainly far away
    text: Blur mainly far away
    ask_if: sight_symptom
  - id: blur_near
    group: vision
    label: Blur mainly close up
    text: Blur mainly close up
    ask_if: sight_symptom
  - id: peripheral_loss
    group: vision
    label: Narrowed side vision
    text: Losing side vision
  - id: sight_blackout
    group: vision
    optional: yes
    label: Sight went and came back
    text: All or part of the sight went, and came back
  - id: sight_left
    group: vision
    optional: yes
    label: How bad the sight is
    text: With the better eye covered and any glasses on, what can be seen?
    ordered: yes
    options:
      none: Ordinary print
      cannot_read: Faces, but not print
      shapes_only: Only shapes, or less
    ask_if: reduced_vision
  - id: clears_on_blinking
    group: vision
    may_lower: yes
    label: Blur clears with blinking
    text: Blur clears with blinking or drops
    ask_if: sight_symptom
  - id: helped_by_lighting
    group: vision
    label: Better with more light or less glare
    text: Brighter lamps or anti-glare glasses help
    ask_if: sight_symptom
  - id: slow_light_recovery
    group: vision
    label: Slow to recover after bright light
    text: Slow to recover after bright light
    ask_if: sight_symptom
  - id: vision_eyes
    group: vision
    detail: yes
    label: Sight problem in
    text: Sight problem in one eye or both?
    options: &eyes {one: One eye, both: Both eyes}
    ask_if: sight_symptom
  - id: vision_onset
    group: vision
    detail: yes
    label: How the sight problem began
    text: How did the sight change?
    hint: Sight lost overnight is sudden. Morning blur that clears is not.
    options:
      sudden: Suddenly, within hours
      gradual: Over days or longer
    ask_if: sight_symptom
  - id: vision_duration
    group: vision
    detail: yes
    label: When the sight problem began
    text: When did the newest sight problem begin?
    ordered: yes
    options: &durations
      under_1_day: Under a day
      1_to_7_days: 1 to 7 days
      1_to_4_weeks: 1 to 4 weeks
      over_1_month: Over a month
    ask_if: sight_symptom
  - id: vision_persistent
    group: vision
    detail: yes
    label: Sight problem there all the time
    text: Is the sight problem constant?
    ask_if: sight_symptom
  - id: vision_worsening
    group: vision
    detail: yes
    label: Sight getting worse
    text: Is the sight worsening?
    ask_if: sight_symptom
  # A grave symptom has a date of its own, so that it never takes that of an older one in its group.
  - id: shadow_duration
    group: vision
    detail: yes
    optional: yes
    dates: vision_duration
    label: When the shadow began
    text: When did the shadow, curtain or blank patch begin?
    ordered: yes
    options: *durations
    ask_if: field_defect
  - id: floaters_duration
    group: vision
    detail: yes
    optional: yes
    dates: vision_duration
    label: When the spots or flashes began
    text: When did the newest floating spots or flashes begin?
    ordered: yes
    options: *durations
    ask_if: floaters or flashes

  # Pain
  - id: eye_pain
    group: pain
    label: Pain in the eye
    text: Does it hurt in or behind the eye?
    for_carer: Does %(patient)s seem to have pain in or behind the eye?
    options:
      none: "No"
      sharp: Yes, sharp
      dull: Yes, aching
      bursting: Yes, as if it will burst
      unspecified: Yes, hard to describe
  - id: eyelid_pain
    group: pain
    label: Sore eyelid
    text: Is the eyelid area sore?
  - id: pain_on_movement
    group: pain
    label: Hurts to move the eye
    text: Moving the eye hurts
    for_carer: Moving the eye seems to hurt
    ask_if: pain_symptom
  - id: photophobia
    group: pain
    label: Light hurts
    ordered: yes
    text: Does light hurt?
    for_carer: Does light seem to hurt %(patient)s?
    options:
      none: "No"
      mild: Yes, a little
      severe: Yes, hard to keep it open indoors
  - id: pain_score
    group: pain
    detail: yes
    label: Pain out of 10
    text: How bad is the eye or eyelid pain now?
    for_carer: How bad does the eye or eyelid pain seem now?
    hint: 0 is none, 5 is too strong to ignore, and 10 is the worst.
    range: [0, 10]
    steps: [3, 5, 7]
    worse: higher
    ask_if: pain_symptom
  - id: pain_eyes
    group: pain
    detail: yes
    label: Pain in
    text: Pain in one eye or both?
    options: *eyes
    ask_if: pain_symptom
  - id: pain_duration
    group: pain
    detail: yes
    label: When the pain began
    text: When did the newest pain begin?
    ordered: yes
    options: *durations
    ask_if: pain_symptom
  - id: pain_persistent
    group: pain
    detail: yes
    label: Pain there all the time
    text: Is the pain constant?
    ask_if: pain_symptom
  - id: pain_worsening
    group: pain
    detail: yes
    label: Pain getting worse
    text: Is the pain worsening?
    ask_if: pain_symptom

  # Other symptoms
  - id: red_eye
    group: other
    label: Red eye
    text: Is the white of the eye red?
    grades: [mild, marked]
    options:
      none: "No"
      mild: Pink or slightly red
      marked: Very red
      blood_patch: One solid bright red patch
  - id: double_vision
    group: other
    label: Seeing double
    text: Seeing double
  - id: squint
    group: other
    label: Eye turns or does not move
    text: One eye turns, or does not move
  - id: nystagmus
    group: other
    label: Wobbling eyes
    text: Wobbling or jerking eyes
  - id: lid_lump
    group: other
    label: Lump on an eyelid
    text: Eyelid lump
  - id: lid_swelling
    group: other
    label: Swollen eyelids
    text: Swelling of the eyelid, or around the eye
  - id: lid_crusting
    group: other
    label: Crusts on the lashes
    text: Flaky or crusty lashes
  - id: lid_turned
    group: other
    label: Eyelid turns in or out
    text: Eyelid turns in or out
  - id: inner_corner_swelling
    group: other
    label: Swelling between eye and nose
    text: Swelling between eye and nose
  - id: ptosis
    group: other
    label: Drooping upper eyelid
    text: Drooping top eyelid
  - id: sunken_eye
    group: other
    label: Sunken eye
    text: Sunken eye
  - id: bulging_eye
    group: other
    label: Bulging eye
    text: Eye bulges forward
  - id: spot_on_white
    group: other
    label: Growth or spot on the white
    text: Bump or spot on the white
  - id: conjunctival_swelling
    group: other
    label: White of the eye swollen
    text: White puffed up like jelly
  - id: spot_on_cornea
    group: other
    label: White spot on the front of the eye
    text: White or grey spot over the coloured part
  - id: cloudy_cornea
    group: other
    label: Hazy front of the eye
    text: Front of the eye looks misty
  - id: white_pupil
    group: other
    label: White pupil
    text: Pupil (black centre) looks white, even just in photos
  - id: unequal_pupils
    group: other
    label: Pupils newly different
    text: Pupils (black centres) newly unequal or misshapen
  - id: blood_in_eye
    group: other
    label: Blood in front of the coloured part
    text: Blood over the coloured part
  - id: dryness
    group: other
    label: Dry eyes
    text: Dry
  - id: stinging
    group: other
    label: Stinging eyes
    text: Stinging
  - id: burning
    group: other
    label: Burning eyes
    text: Burning
  - id: eye_fatigue
    group: other
    label: Tired eyes
    text: Tired or strained
  - id: itching
    group: other
    label: Itchy eyes
    text: Itchy
  - id: gritty
    group: other
    label: Gritty eye
    text: Gritty
  - id: discharge
    group: other
    label: Sticky eye
    text: Sticky, with yellow or green goo
  - id: watering
    group: other
    label: Watering eye
    text: Watery
  - id: nausea
    group: other
    label: Feeling or being sick
    text: Feeling sick, or throwing up
  - id: headache
    group: other
    label: Headache
    ordered: yes
    text: Do you have a headache?
    for_carer: Does %(patient)s have a headache?
    options: {none: "No", mild: "Yes, mild", severe: "Yes, very bad"}
  - id: fever
    group: other
    label: Fever
    text: High temperature (fever)
  - id: jaw_or_scalp_pain
    group: other
    label: Jaw pain on chewing, or tender scalp
    text: Jaw pain on chewing, or tender scalp or temple
  - id: stroke_signs
    group: other
    label: Signs of a stroke
    text: Any new signs of a stroke?
    hint: Weak or numb arm or leg, dropped face, slurred speech, confused or hard to wake.
  - id: facial_droop
    group: other
    label: Drooping face, or eye will not close
    text: Drooping face, or eye will not close
  - id: forehead_rash
    group: other
    label: Painful rash near the eye
    text: Sore or blistering rash on the forehead, nose or eyelid
  - id: lashes_rubbing
    group: other
    optional: yes
    label: Lashes rubbing the eye
    text: Lashes rub the eye
  - id: lid_twitch
    group: other
    optional: yes
    label: Twitching eyelid
    text: Twitching eyelid
  - id: lid_swollen_shut
    group: other
    optional: yes
    label: Eye swollen shut
    text: Eye swollen shut
    ask_if: lid_swelling
  - id: cut_lid
    group: other
    optional: yes
    label: Cut eyelid
    text: The eyelid is cut or torn
    ask_if: injured
  - id: bleeding_from_eye
    group: other
    optional: yes
    label: Bleeding from the eye
    text: Blood or fluid leaking from the eye
    ask_if: injured or red_eye = blood_patch or surgery_elapsed = under_2_months and past_surgery
  - id: profuse_pus
    group: other
    optional: yes
    label: Pouring with pus
    text: Pus comes back within minutes of wiping
    ask_if: discharge
  - id: thunderclap
    group: other
    optional: yes
    label: Headache came on at once
    text: Did the headache become very bad within 5 minutes of starting?
    ask_if: headache != none
  - id: stiff_neck
    group: other
    optional: yes
    label: Stiff or painful neck
    text: Newly stiff or painful neck
    ask_if: headache != none or fever or ptosis or unequal_pupils
  - id: fainting
    group: other
    optional: yes
    label: Fainting or a fit
    text: Fainted, knocked out or had a fit
    ask_if: head_symptom or blunt_injury
  - id: dizziness
    group: other
    optional: yes
    label: Dizzy or unsteady
    text: Dizzy or unsteady
    ask_if: head_symptom
  - id: tingling_limbs
    group: other
    optional: yes
    label: Tingling arms or legs
    text: Tingling arm or leg
    ask_if: head_symptom
  - id: trouble_swallowing
    group: other
    optional: yes
    label: Hard to swallow or breathe
    text: Trouble swallowing or breathing
    ask_if: head_symptom or lid_swelling or fumes
  - id: rash_or_mouth_ulcers
    group: other
    optional: yes
    label: Spreading rash or mouth ulcers
    text: Spreading or blistering rash, or mouth sores
    ask_if: inflamed or fever or discharge or lid_swelling
  - id: unwell_child
    group: other
    optional: yes
    label: Child seems very unwell
    text: Does the child seem very unwell?
    for_carer: Does %(patient)s seem very unwell?
    hint: Such as floppy, hard to wake, not feeding or drinking, or cannot be comforted.
    ask_if: age < 16
  - id: usual_migraine
    group: other
    detail: yes
    optional: yes
    label: Just like the usual migraine
    text: Have you had migraines just like this before?
    for_carer: Has %(patient)s had migraines just like this before?
    hint: Choose No if anything is different, or the sight changed for over an hour.
    ask_if: flashes or field_defect or sight_blackout or headache != none
  - id: double_vision_cover
    group: other
    detail: yes
    optional: yes
    label: Seeing double with one eye covered
    text: Cover one eye, and then the other. Do you still see double?
    for_carer: Cover one eye, and then the other. Does %(patient)s still see double?
    options: {goes: "No, it goes whichever eye is covered", stays: "Yes, even with one eye covered"}
    ask_if: double_vision
  - id: headache_duration
    group: other
    detail: yes
    optional: yes
    dates: other_duration
    label: When the headache began
    text: When did this kind of headache begin?
    ordered: yes
    options: *durations
    ask_if: headache != none
  - id: double_vision_duration
    group: other
    detail: yes
    optional: yes
    dates: other_duration
    label: When seeing double began
    text: When did seeing double begin?
    ordered: yes
    options: *durations
    ask_if: double_vision
  - id: droop_duration
    group: other
    detail: yes
    optional: yes
    dates: other_duration
    label: When the face drooped
    text: When did the face start to droop?
    ordered: yes
    options: *durations
    ask_if: facial_droop
  - id: sign_duration
    group: other
    detail: yes
    optional: yes
    dates: other_duration
    label: When the lid, pupil or eye changed
    text: When did the newest change in the lid, pupil or eye's position begin?
    ordered: yes
    options: *durations
    ask_if: nerve_sign or bulging_eye
  - id: redness_duration
    group: other
    detail: yes
    optional: yes
    dates: other_duration
    label: When the eye turned very red
    text: When did the eye become very red?
    ordered: yes
    options: *durations
    ask_if: red_eye = marked
  - id: other_eyes
    group: other
    detail: yes
    label: Problem in
    text: Problem in one eye or both?
    options: *eyes
    ask_if: other_symptom
  - id: other_duration
    group: other
    detail: yes
    label: When the problem began
    text: When did the newest problem begin?
    ordered: yes
    options: *durations
    ask_if: other_symptom
  - id: other_persistent
    group: other
    detail: yes
    label: Problem there all the time
    text: Is the problem constant?
    ask_if: other_symptom
  - id: other_worsening
    group: other
    detail: yes
    label: Problem getting worse
    text: Is the problem worsening?
    ask_if: other_symptom

  # What a nurse or optometrist finds
  - id: acuity_other_eye
    group: examination
    optional: yes
    label: Sight test result of the other eye
    text: What was the sight test result for the other eye?
    hint: With glasses on. Write it like 6/12, 20/40 or 0.5.
    range: [0, 2]
    unit: decimal_acuity
    ask_if: examined = yes and known
  - id: pinhole_acuity
    group: examination
    optional: yes
    label: Sight through a pinhole
    text: What was the result through a pinhole, for the eye with the problem?
    hint: Write it like 6/12, 20/40 or 0.5.
    range: [0, 2]
    unit: decimal_acuity
    ask_if: examined = yes and known
  - id: pressure_right
    group: examination
    optional: yes
    label: Pressure, right
    text: What was the pressure in the right eye, in mmHg?
    range: [0, 100]
    steps: [24, 35]
    ask_if: examined = yes and known
  - id: pressure_left
    group: examination
    optional: yes
    label: Pressure, left
    text: What was the pressure in the left eye, in mmHg?
    range: [0, 100]
    steps: [24, 35]
    ask_if: examined = yes and known
  - id: ph_right
    group: examination
    optional: yes
    label: pH, right
    text: What was the pH of the tears in the right eye?
    range: [0, 14]
    ask_if: examined = yes and known
  - id: ph_left
    group: examination
    optional: yes
    label: pH, left
    text: What was the pH of the tears in the left eye?
    range: [0, 14]
    ask_if: examined = yes and known
  - id: afferent_pupil_defect
    group: examination
    optional: yes
    label: Relative afferent pupil defect
    text: Did they find a relative afferent pupil defect (RAPD)?
    ask_if: examined = yes and known
  - id: fluorescein_staining
    group: examination
    optional: yes
    label: Fluorescein staining
    text: Did the cornea stain with fluorescein, the orange dye?
    options: {none: "No", specks: "Yes, fine specks", patch: "Yes, a patch", branching: "Yes, a branching line"}
    grades: [specks, patch]
    ask_if: examined = yes and known
  - id: hypopyon
    group: examination
    optional: yes
    label: Hypopyon
    text: Did they find a hypopyon, a level of pus in front of the coloured part?
    ask_if: examined = yes and known
