# How the interview asks what is wrong. Model-written; not reviewed by clinicians. docs/knowledge.md explains every field.

# A topic is shown as its title and then all its `names`, so it cannot hold a symptom that it does not name.
# Left unticked, it says no to each of them. Ticked, it brings their questions. Gravest first.
topics:
  - id: blur
    title: Blurred or lost sight
    for_carer: Sight is poor or lost, or seems so
    names:
      reduced_vision: sight
  - id: sight
    open_ended: yes
    title: Other sight change
    names:
      field_defect: shadow
      double_vision: double
      flashes: flashes
      floaters: floating spots
      sight_blackout: all or part went and came back
      distortion: wavy lines
      peripheral_loss: tunnel vision
      halos: rings round lights
      glare: dazzle
      colour_change: faded colours
      night_blindness: poor at night
  - id: injury
    open_ended: yes
    title: Injury
    names:
      blunt_injury: blow
      head_injury: hit head or fell
      foreign_body: scratch or something in it
      heat_burn: burn
      explosion: firework
      fumes: fumes
      body_fluid: body fluid
      arc_exposure: welding or ultraviolet
  - id: pain
    title: Eye or eyelid pain
    names:
      eye_pain: eye
      eyelid_pain: eyelid
      photophobia: light hurts
  - id: headache
    title: Headache
    names:
      headache: headache
  - id: unwell
    title: Unwell
    names:
      fever: fever
      nausea: sick or throwing up
      facial_droop: drooping face
      jaw_or_scalp_pain: sore jaw or scalp
      forehead_rash: face rash
      common_cold: cold
  - id: red
    title: Red or pink eye
    names:
      red_eye: red
  - id: look
    title: Eye looks different
    names:
      unequal_pupils: unequal pupils
      white_pupil: white pupil
      blood_in_eye: blood inside
      cloudy_cornea: misty
      spot_on_cornea: white spot
      spot_on_white: bump or mark
      conjunctival_swelling: puffed up
      bulging_eye: bulging
      sunken_eye: sunken
      squint: turned
      nystagmus: wobbling
  - id: lids
    title: Eyelid problem
    names:
      lid_swelling: swollen lid or skin
      ptosis: drooping
      inner_corner_swelling: swelling near nose
      lid_lump: lump
      lid_crusting: crusts
      lid_turned: turned
      lashes_rubbing: lashes rubbing
      lid_twitch: twitching
  - id: surface
    title: Itchy, sticky or watery eye
    names:
      itching: itchy
      discharge: sticky
      watering: watery
      gritty: gritty
      dryness: dry
      burning: burning
      stinging: stinging
      eye_fatigue: tired
  - id: lenses
    title: Contact lens trouble
    names:
      contact_lens_problem: contact lens

  # A topic of history is asked later, and only when what it holds could matter.
  - id: operation
    title: Past eye operation, laser or injection
    names:
      eye_surgery: operation
  - id: sight_test
    title: Had a sight test for this
    names:
      acuity: sight test
  - id: notes
    title: Have eye examination notes
    names:
      examined: examination
  - id: illness
    title: Illness
    names:
      systemic: diabetes, blood pressure, heart, cholesterol, stroke, immune, thyroid, on blood thinners
  - id: medicines
    title: Medicines
    names:
      medicines_taken: steroids, topiramate, chloroquine, ethambutol, anything new
  - id: risks
    title: Cancer, hospital stay, injected drugs or sexual infection
    names:
      other_risks: cancer, hospital stay, injected drugs or sexual infection

# What nobody can say for a patient below this age, in years. It is not asked unless the carer's own words
# bring it up, and stays unknown.
too_young:
  - under: 2
    questions:
      - double_vision
      - glare
      - night_blindness
      - sight_left
      - headache
      - dizziness
      - arc_exposure
  - under: 4
    questions:
      - field_defect
      - flashes
      - floaters
      - sight_blackout
      - distortion
      - peripheral_loss
      - halos
      - colour_change
      - blur_distance
      - blur_near
      - clears_on_blinking
      - helped_by_lighting
      - slow_light_recovery
      - usual_migraine
      - jaw_or_scalp_pain
      - tingling_limbs
      - gritty
      - dryness
      - burning
      - stinging
      - eye_fatigue
