# Red flags: the level is never below one that is true. Model-written; not reviewed by clinicians.
# `source: table_1` marks the event and symptom rows of Table 1 in Ahn (BMJ Open, 2020), which also define
# the ECode II label. docs/knowledge.md explains every field.
#
# Loading this file runs each flag on its example patients, who have nothing but what is listed.
format: 2

# A source names the presentation and its urgency. The exact rule, with its ages and dates, is ours.
guidance:
  ahn: Ahn, BMJ Open 2020;10:e037161, Table 1
  college: College of Optometrists, Guidance for Professional Practice, urgency of referrals
  college_floaters: College of Optometrists, guidance on patients with flashes and floaters
  cks_detachment: NICE Clinical Knowledge Summaries, retinal detachment (seen at second hand)
  nice_headache: NICE CG150, headaches
  nice_neurology: NICE NG127, suspected neurological conditions (seen at second hand)
  nice_stroke: NICE NG128, stroke and transient ischaemic attack (seen at second hand)
  nice_fever: NICE NG143, fever in under 5s (seen at second hand)
  nice_meningitis: NICE NG240, bacterial meningitis and meningococcal disease
  nice_cancer: NICE NG12, suspected cancer (seen at second hand)
  nice_macula: NICE NG82, age-related macular degeneration (seen at second hand)
  nhs_red_eye: NHS, red eye
  nhs_injury: NHS 111 Wales, eye injuries
  nhs_double_vision: NHS, double vision
  nhs_headache: NHS, headaches (seen at second hand)
  nhs_head_injury: NHS, head injury and concussion (seen at second hand)
  nhs_pre_eclampsia: NHS, pre-eclampsia
  nhs_stevens_johnson: NHS, Stevens-Johnson syndrome
  nhs_arteritis: NHS 111 Wales, temporal arteritis
  nhs_highland: NHS Highland, ophthalmology diagnosis and triage flowcharts
  nhs_lids: NHS Bristol, North Somerset and South Gloucestershire, referral guidance on eyelid conditions
  nhs_conjunctivitis: NHS Bristol, North Somerset and South Gloucestershire, referral guidance on conjunctivitis
  nhs_babies: Health for Under 5s (Sussex), bruises, skin marks or possible eye injuries in babies
  moorfields_bleb: Moorfields Eye Hospital, bleb-related infection
  east_yorkshire: East Yorkshire Local Optical Committee, guidance for acute referrals
  queensland: Queensland Health, ophthalmology referral criteria
  south_australia: SA Health, clinical prioritisation criteria for neuro-ophthalmology, lids and children's ptosis
  melbourne: Royal Children's Hospital Melbourne, clinical guideline on acute eye injury
  perth: Princess Margaret Hospital Perth, guideline on periorbital and orbital cellulitis
  aao_transient_loss: American Academy of Ophthalmology, in Ophthalmology 2018;125:1597 (seen at second hand)
  apoplexy: Society for Endocrinology, emergency management of pituitary apoplexy
  merck: Merck Manual, endophthalmitis
  topiramate: The maker's 2001 warning on topiramate and angle closure (seen at second hand)
  practice: General emergency practice as a model knows it; no published source was checked

# Nobody volunteers all of these, so a patient who has answered them has been through the questions. If they
# still cannot say whether a flag with `if_unsure` applies, the level is that of the route `phone_now`.
questioned_if_answered: [eye_pain, eyelid_pain, photophobia, red_eye]

definitions:
  sight_not_old: vision_duration != over_1_month or unknown
  sight_this_week: vision_duration in (under_1_day, 1_to_7_days)
  other_not_old: other_duration != over_1_month or unknown
  # A sore lid may be the older pain.
  pain_not_old: (pain_duration != over_1_month or unknown) or eyelid_pain
  other_this_week: other_duration in (under_1_day, 1_to_7_days) or unknown
  sight_not_passed: vision_persistent = yes or unknown
  pain_not_passed: pain_persistent = yes or unknown
  over_50: age >= 50 or unknown
  recent_surgery: surgery_elapsed = under_2_months or surgery_days <= 60
  eye_will_not_move: double_vision or squint
  not_cleared: clears_on_blinking = no or unknown
  not_usual_migraine: usual_migraine = no or unknown
  # These last for months, so a group's old date may be theirs alone.
  surface_symptom: itching or dryness or gritty or watering or burning or stinging or lid_crusting or lid_lump
  # A symptom's own date counts first, and its group's only where it has none.
  shadow_not_old: shadow_duration != over_1_month or (shadow_duration is unknown and sight_not_old)
  shadow_this_week: shadow_duration in (under_1_day, 1_to_7_days) or (shadow_duration is unknown and sight_this_week)
  floaters_not_old: floaters_duration != over_1_month or (floaters_duration is unknown and sight_not_old)
  floaters_this_week: >-
    floaters_duration in (under_1_day, 1_to_7_days) or (floaters_duration is unknown and sight_this_week)
  floaters_today: floaters_duration = under_1_day or (floaters_duration is unknown and vision_duration = under_1_day)
  headache_today: headache_duration = under_1_day or (headache_duration is unknown and other_duration = under_1_day)
  headache_new: headache_duration != over_1_month or (headache_duration is unknown and other_duration != over_1_month)
  headache_not_old: headache_duration != over_1_month or (headache_duration is unknown and other_not_old)
  double_vision_today: >-
    double_vision_duration = under_1_day or (double_vision_duration is unknown and other_duration = under_1_day)
  double_vision_not_old: double_vision_duration != over_1_month or (double_vision_duration is unknown and other_not_old)
  droop_not_old: droop_duration != over_1_month or (droop_duration is unknown and other_not_old)
  sign_this_week: >-
    sign_duration in (under_1_day, 1_to_7_days)
    or (sign_duration is unknown and other_duration in (under_1_day, 1_to_7_days))
  sign_new: sign_duration != over_1_month or (sign_duration is unknown and other_duration != over_1_month)
  sign_not_old: sign_duration != over_1_month or (sign_duration is unknown and other_not_old)
  risk_of_retinal_tear: >-
    age >= 50 or eye_history has short_sight or eye_history has retinal_detachment or eye_history has past_injury
    or eye_surgery has cataract or eye_surgery has retina or systemic has diabetes
  abnormal_tears: ph_right < 7 or ph_right > 7.5 or ph_left < 7 or ph_left > 7.5
  may_have_burst: >-
    explosion or pointed_object or bleeding_from_eye
    or ((blunt_injury or foreign_body) and (unequal_pupils or (reduced_vision and (blood_in_eye or vision_onset = sudden))))
    or (blunt_injury and reduced_vision and (conjunctival_swelling or acuity <= 0.05 or sight_left = shapes_only))
  may_be_open: penetrating_injury or may_have_burst
  pinhole_does_not_help: pinhole_acuity < 0.5 or unknown
  # Four lines of the chart, or more.
  one_eye_much_worse: >-
    (acuity <= 0.4 and acuity_other_eye >= 1) or (acuity <= 0.25 and acuity_other_eye >= 0.6)
    or (acuity <= 0.1 and acuity_other_eye >= 0.25)

flags:
  # Red. Of two that are true, the earlier gives the reason, so the more specific goes first.
  - id: chemical_in_cut_eye
    level: red
    immediate: always
    # Guidance differs here: one military guideline withholds water from an open eye. An alkali does more harm.
    guidance: [college, practice]
    when: chemical_splash and may_be_open
    reason: A chemical keeps burning until it is washed out, and the eye may also be cut.
    route: ambulance
    do: [rinse_cut_eye, shield]
    avoid: [never_press, leave_object, no_food]
    fires_for: [{chemical_splash: yes, penetrating_injury: yes}, {chemical_splash: yes, explosion: yes}]
    not_for: [{chemical_splash: yes}, {penetrating_injury: yes}]
  - id: penetrating_injury
    level: red
    immediate: always
    source: table_1
    guidance: [ahn, college, melbourne]
    when: penetrating_injury
    reason: A cut or a fast fragment can go right into the eye, even when it hardly hurts.
    route: emergency_now
    do: [rinse_only_for_chemical, shield]
    avoid: [never_rinse, never_press, leave_object, no_food, no_driving]
    if_unsure: [unsure_cut]
    fires_for: [{penetrating_injury: yes}]
    not_for: [{foreign_body: yes}]
  - id: chemical_splash
    level: red
    immediate: (chemical_kind != mild or unknown) and ((chemical_time != over_1_day or unknown) or (chemical_rinsed = no or unknown))
    source: table_1
    guidance: [ahn, college, nhs_injury]
    when: chemical_splash
    reason: A chemical keeps burning the eye until it is washed out.
    route: emergency_now
    do: [brush_off_powder, rinse_now, rinse_again, lenses_out, bring_chemical]
    avoid: [never_press, no_neutralising, no_forcing_lids, no_driving]
    if_unsure: [rinse_in_case]
    fires_for: [{chemical_splash: yes}]
    not_for: [{burning: yes}]
  - id: stroke_signs
    level: red
    immediate: always
    guidance: [nice_stroke]
    when: stroke_signs
    reason: New weakness, numbness, slurred speech or confusion can mean a stroke.
    route: ambulance
    do: [note_time, stay_with_someone]
    avoid: [no_food, no_driving]
    if_unsure: [unsure_stroke]
    where_if_unsure: Phone your local emergency number, and say that it may be a stroke. Tell them everything that you are not sure about.
    fires_for: [{stroke_signs: yes}]
    not_for: [{headache: mild}]
  - id: trouble_swallowing
    level: red
    immediate: always
    guidance: [practice]
    when: trouble_swallowing
    reason: Trouble swallowing or breathing can get worse very quickly.
    route: ambulance
    do: [stay_with_someone]
    avoid: [no_food, no_driving]
    fires_for: [{trouble_swallowing: yes, ptosis: yes}]
    not_for: [{ptosis: yes}]
  - id: sudden_facial_droop
    level: red
    immediate: always
    guidance: [nice_stroke]
    when: facial_droop and (droop_duration = under_1_day or (droop_duration is unknown and (other_duration = under_1_day or unknown)))
    reason: A face that has just started to droop must be treated as a stroke until a doctor has checked.
    route: ambulance
    do: [note_time, stay_with_someone]
    avoid: [no_food, no_driving]
    fires_for:
      - {facial_droop: yes}
      - {facial_droop: yes, droop_duration: under_1_day, itching: yes, other_duration: over_1_month}
    not_for: [{facial_droop: yes, other_duration: 1_to_7_days}]
  - id: sudden_loss_in_both_eyes
    level: red
    immediate: always
    guidance: [nice_stroke, south_australia]
    when: >-
      (field_defect or peripheral_loss) and vision_eyes = both and vision_onset = sudden
      and sight_not_passed and sight_not_old
    reason: Suddenly losing part of the view in both eyes can mean a stroke.
    route: ambulance
    do: [note_time, stay_with_someone]
    avoid: [no_food, no_driving]
    fires_for: [{field_defect: yes, vision_eyes: both, vision_onset: sudden}]
    not_for: [{field_defect: yes, vision_eyes: both, vision_onset: sudden, vision_persistent: no}]
  - id: brainstem_stroke
    level: red
    immediate: always
    guidance: [nice_stroke, south_australia]
    when: >-
      (double_vision and double_vision_today and (nystagmus or dizziness or tingling_limbs or (nausea and age >= 50)))
      or (nystagmus and dizziness and sign_this_week and age >= 50)
    reason: Sudden double vision or wobbling eyes, with dizziness, tingling or sickness, can mean a stroke.
    route: ambulance
    do: [note_time, stay_with_someone]
    avoid: [no_food, no_driving]
    fires_for:
      - {double_vision: yes, dizziness: yes, double_vision_duration: under_1_day}
      - {age: 70, double_vision: yes, nausea: yes, other_duration: under_1_day}
    not_for: [{double_vision: yes, nystagmus: yes, other_duration: over_1_month}]
  - id: possible_pre_eclampsia
    level: red
    guidance: [nhs_pre_eclampsia]
    when: pregnant and (headache = severe or fainting or (headache != none and (sight_symptom or double_vision)))
    reason: In or just after pregnancy, a bad headache, or a headache with a change in sight, can mean dangerously high blood pressure.
    route: emergency_now
    do: [tell_maternity, stay_with_someone]
    avoid: [no_driving, no_waiting]
    for_clinician: This can be pre-eclampsia. Take the blood pressure, and test the urine for protein.
    fires_for: [{pregnant: yes, headache: severe}, {pregnant: yes, headache: mild, flashes: yes}]
    not_for: [{pregnant: yes, headache: mild}, {headache: mild, flashes: yes}]
  - id: unwell_child
    level: red
    immediate: always
    guidance: [nice_fever]
    when: unwell_child
    reason: A child who is floppy, hard to wake or very unwell needs a doctor now.
    route: ambulance
    do: [note_time]
    avoid: [no_waiting]
    fires_for: [{age: 2, unwell_child: yes}]
    not_for: [{age: 2, fever: yes}]
  - id: bleeding_behind_the_eye
    level: red
    immediate: always
    guidance: [melbourne]
    when: blunt_injury and (bulging_eye or lid_swollen_shut or (systemic has anticoagulant and lid_swelling))
    reason: After a blow, a bulging or tightly swollen eye can mean bleeding behind it, which can take the sight within 2 hours.
    route: emergency_now
    do: [sit_up, bring_medicines]
    avoid: [never_press, no_nose_blowing, no_food, no_driving]
    fires_for:
      - {blunt_injury: yes, bulging_eye: yes}
      - {blunt_injury: yes, lid_swelling: yes, lid_swollen_shut: yes}
      - {blunt_injury: yes, lid_swelling: yes, systemic: anticoagulant}
    not_for: [{blunt_injury: yes, lid_swelling: yes}]
  - id: burst_eye
    level: red
    immediate: always
    guidance: [melbourne, nhs_injury]
    when: may_have_burst
    reason: An injury like this can split the eye or go right into it.
    route: emergency_now
    do: [shield, sit_up]
    avoid: [never_press, leave_object, no_nose_blowing, no_food, no_driving]
    fires_for:
      - {explosion: yes}
      - {foreign_body: yes, pointed_object: yes}
      - {blunt_injury: yes, unequal_pupils: yes}
      - {blunt_injury: yes, reduced_vision: yes, acuity: HM}
    not_for: [{blunt_injury: yes, lid_swelling: yes}, {unequal_pupils: yes}]
  - id: burnt_eye
    level: red
    guidance: [queensland, melbourne]
    when: (heat_burn or fumes) and (painful_eye or reduced_vision or cloudy_cornea or spot_on_cornea or lid_swollen_shut)
    reason: Pain, blur or haze after heat or fumes can mean that the front of the eye is burnt.
    route: emergency_now
    do: [rinse_now, lenses_out]
    avoid: [never_press, no_old_drops, no_driving]
    fires_for: [{heat_burn: yes, reduced_vision: yes}, {fumes: yes, eye_pain: sharp}]
    not_for: [{heat_burn: yes, eyelid_pain: yes}]
  - id: head_injury_with_signs
    level: red
    guidance: [nhs_head_injury]
    when: >-
      head_injury and (sight_loss or sight_blackout or double_vision or nerve_sign or nausea or headache = severe
      or dizziness or tingling_limbs)
    reason: After a blow to the head, a change in the sight or eyes, sickness or a bad headache can mean bleeding inside it.
    route: emergency_now
    do: [stay_with_someone, bring_medicines]
    avoid: [no_aspirin, no_driving]
    fires_for: [{head_injury: yes, reduced_vision: yes}, {head_injury: yes, nausea: yes}]
    not_for: [{head_injury: yes}]
  - id: trapped_eye_muscle
    level: red
    guidance: [nhs_injury, nhs_double_vision]
    when: blunt_injury and ((nausea and (eye_will_not_move or headache != none)) or (age < 18 and eye_will_not_move))
    reason: After a blow, sickness or an eye that will not move can mean a trapped eye muscle or a head injury.
    route: emergency_now
    do: [stay_with_someone]
    avoid: [no_nose_blowing, no_food, no_driving]
    fires_for: [{blunt_injury: yes, nausea: yes, double_vision: yes}, {age: 9, blunt_injury: yes, squint: yes}]
    not_for: [{age: 30, blunt_injury: yes, headache: mild}]
  - id: severe_drug_reaction
    level: red
    guidance: [nhs_stevens_johnson]
    when: rash_or_mouth_ulcers and (medicines_taken has new_medicine or (fever and inflamed))
    reason: A rash or mouth sores, with a new medicine or with a fever and red eyes, can be a dangerous reaction.
    route: emergency_now
    do: [ask_before_next_dose, bring_medicines]
    avoid: [no_waiting]
    fires_for:
      - {red_eye: mild, rash_or_mouth_ulcers: yes, medicines_taken: new_medicine}
      - {red_eye: mild, rash_or_mouth_ulcers: yes, fever: yes}
    not_for: [{red_eye: mild, medicines_taken: new_medicine}]
  - id: topiramate
    level: red
    immediate: painful_eye or inflamed or halos or headache != none
    guidance: [topiramate]
    when: medicines_taken has topiramate and (((reduced_vision or halos) and sight_not_old) or (painful_eye and pain_not_old))
    reason: Topiramate can suddenly raise the pressure in the eyes, and new blur or pain is the first sign.
    route: emergency_now
    do: [ask_before_next_dose, bring_medicines]
    avoid: [no_driving, no_waiting]
    fires_for: [{medicines_taken: topiramate, reduced_vision: yes, blur_distance: yes}]
    not_for: [{medicines_taken: topiramate, itching: yes}]
  - id: pain_after_surgery
    level: red
    source: table_1
    guidance: [ahn, college]
    when: recent_surgery and painful_eye
    reason: Pain soon after an eye operation or injection can mean an infection inside the eye.
    route: emergency_now
    do: [tell_surgeon, bring_medicines]
    avoid: [never_press, no_driving]
    fires_for: [{eye_surgery: cataract, surgery_elapsed: under_2_months, eye_pain: dull}, {surgery_days: 3, eye_pain: dull}]
    not_for: [{eye_surgery: cataract, surgery_elapsed: over_2_months, eye_pain: dull}]
  - id: worse_after_surgery
    level: red
    guidance: [college, merck]
    when: >-
      (recent_surgery and ((sight_loss and sight_not_old) or red_eye = marked))
      or (surgery_days <= 7 and (nausea or headache = severe or (inflamed and (discharge or lid_swelling))))
    reason: Worse sight, a very red eye or feeling ill soon after an operation or injection can mean an infection or high pressure inside the eye.
    route: emergency_now
    do: [tell_surgeon, bring_medicines]
    avoid: [never_press, no_driving]
    fires_for:
      - {eye_surgery: injection, surgery_elapsed: under_2_months, reduced_vision: yes}
      - {eye_surgery: cataract, surgery_days: 2, nausea: yes}
    not_for: [{eye_surgery: cataract, surgery_days: 30, gritty: yes}]
  - id: infected_glaucoma_operation
    level: red
    guidance: [moorfields_bleb, college]
    when: eye_surgery has glaucoma and inflamed and (discharge or painful_eye or light_hurts or (reduced_vision and sight_not_old))
    reason: Even years after a glaucoma operation, an infection can pass through it into the eye.
    route: emergency_now
    do: [tell_surgeon, bring_medicines]
    avoid: [never_press, no_driving]
    fires_for: [{eye_surgery: glaucoma, red_eye: mild, discharge: yes}]
    not_for: [{eye_surgery: cataract, red_eye: mild, discharge: yes}]
  - id: graft_rejection
    level: red
    guidance: [college]
    when: >-
      eye_surgery has corneal_graft
      and (inflamed or painful_eye or light_hurts or cloudy_cornea or (reduced_vision and sight_not_old))
    reason: Redness, pain or blur in an eye with a cornea transplant can mean that the body is rejecting it.
    route: emergency_now
    do: [tell_surgeon, bring_medicines]
    avoid: [never_press, no_driving]
    fires_for: [{eye_surgery: corneal_graft, red_eye: mild}, {eye_surgery: corneal_graft, reduced_vision: yes}]
    not_for: [{eye_surgery: corneal_graft, itching: yes}]
  - id: orbital_cellulitis
    level: red
    guidance: [perth, queensland]
    when: >-
      (fever and bulging_eye)
      or (fever and lid_swelling
      and (pain_on_movement or eye_will_not_move or reduced_vision or headache = severe or nausea or lid_swollen_shut))
      or (lid_swelling and bulging_eye and (painful_eye or eyelid_pain or pain_on_movement)
      and (sign_duration in (under_1_day, 1_to_7_days) or other_this_week))
      or (lid_swelling and bulging_eye and sign_this_week)
      or (lid_swelling and pain_on_movement and eye_will_not_move and reduced_vision and other_this_week)
      or (lid_swelling and eye_will_not_move and other_duration in (under_1_day, 1_to_7_days)
      and (common_cold or systemic has diabetes or systemic has immunocompromised))
    reason: These signs can mean an infection or swelling behind the eye, which can take the sight or spread to the brain.
    route: emergency_now
    do: [bring_medicines]
    avoid: [no_nose_blowing, no_driving, no_waiting]
    fires_for:
      - {fever: yes, bulging_eye: yes}
      - {age: 5, fever: yes, lid_swelling: yes, nausea: yes}
      - {lid_swelling: yes, bulging_eye: yes, eye_pain: dull}
      - {lid_swelling: yes, double_vision: yes, common_cold: yes, other_duration: 1_to_7_days}
    not_for: [{fever: yes, lid_swelling: yes}, {lid_swelling: yes, bulging_eye: yes, other_duration: over_1_month}]
  - id: angle_closure
    level: red
    immediate: always
    guidance: [college, nhs_red_eye]
    when: >-
      (painful_eye and inflamed and (nausea or halos or headache = severe))
      or (painful_eye and halos and (nausea or headache != none or (reduced_vision and (pain_score >= 3 or unknown))))
      or (inflamed and reduced_vision and not_cleared and (nausea or headache = severe))
      or (painful_eye and cloudy_cornea and (nausea or headache != none))
    reason: A red or painful eye with sickness, a bad headache or rings around lights can mean dangerously high pressure in the eye.
    route: emergency_now
    do: [bring_medicines]
    avoid: [no_patch, no_old_drops, no_driving]
    fires_for:
      - {eye_pain: dull, red_eye: mild, nausea: yes}
      - {eye_pain: dull, halos: yes, reduced_vision: yes}
      - {red_eye: marked, reduced_vision: yes, headache: severe}
      - {eye_pain: dull, cloudy_cornea: yes, headache: mild}
    not_for: [{eye_pain: dull, red_eye: mild}, {halos: yes, reduced_vision: yes}]
  - id: giant_cell_arteritis
    level: red
    immediate: always
    guidance: [college, nhs_arteritis]
    when: >-
      over_50 and jaw_or_scalp_pain
      and (sight_blackout or double_vision or (sight_loss and (sight_not_old or headache != none or age >= 65)))
    reason: A sore jaw or scalp with a change in sight can mean swollen arteries, which can quickly blind both eyes.
    route: emergency_now
    do: [mention_arteritis, bring_medicines]
    avoid: [no_driving, no_waiting]
    fires_for: [{age: 76, jaw_or_scalp_pain: yes, reduced_vision: yes}, {jaw_or_scalp_pain: yes, double_vision: yes}]
    not_for: [{age: 25, jaw_or_scalp_pain: yes, reduced_vision: yes}]
  - id: very_high_pressure
    level: red
    immediate: always
    guidance: [college]
    when: pressure_right >= 40 or pressure_left >= 40
    reason: A pressure of 40 mmHg or more can damage the optic nerve within hours.
    route: emergency_now
    do: [bring_medicines]
    avoid: [no_patch, no_driving]
    fires_for: [{pressure_right: 55}, {pressure_left: 55}]
    not_for: [{pressure_right: 24, pressure_left: 24}]
  - id: abnormal_ph
    level: red
    immediate: always
    guidance: [college, practice]
    when: abnormal_tears
    reason: A pH outside 7.0 to 7.5 means that a chemical may still be burning.
    route: emergency_now
    do: [rinse_cut_eye, rinse_now, lenses_out]
    avoid: [never_press, no_neutralising]
    for_clinician: Irrigate until the pH is neutral, and sweep the fornices. If the globe may be open, irrigate gently with no pressure on it.
    fires_for: [{ph_right: 9}, {ph_left: 5}]
    not_for: [{ph_right: 7.2, ph_left: 7.2}]
  - id: sudden_severe_headache
    level: red
    immediate: always
    guidance: [nice_headache, nhs_headache, apoplexy]
    when: >-
      (thunderclap and (headache_duration != over_1_month or unknown))
      or (headache = severe and headache_today and (not_usual_migraine or eye_will_not_move or ptosis))
    reason: A sudden or new, very bad headache can mean bleeding in the head.
    route: ambulance
    do: [note_time, stay_with_someone]
    avoid: [no_aspirin, no_food, no_driving]
    fires_for:
      - {headache: severe, other_duration: under_1_day}
      - {headache: severe, headache_duration: under_1_day, itching: yes, other_duration: over_1_month}
      - {headache: mild, thunderclap: yes, other_duration: 1_to_7_days}
    not_for:
      - {headache: mild, other_duration: under_1_day}
      - {headache: severe, other_duration: under_1_day, usual_migraine: yes}
  - id: meningitis
    level: red
    immediate: always
    guidance: [nice_meningitis]
    when: >-
      fever and (stiff_neck or (headache = severe and (light_hurts or nausea)) or (headache != none and light_hurts and nausea))
    reason: A fever with a stiff neck, or with a headache and sickness or pain from light, can mean meningitis.
    route: ambulance
    do: [stay_with_someone]
    avoid: [no_driving, no_waiting]
    fires_for: [{fever: yes, stiff_neck: yes}, {fever: yes, headache: severe, photophobia: mild}]
    not_for: [{fever: yes, headache: mild}]
  - id: collapse
    level: red
    guidance: [nhs_head_injury, nice_headache]
    when: fainting and (headache != none or head_injury or blunt_injury or double_vision or nerve_sign or field_defect)
    reason: Fainting or a fit, with a headache, a blow or a change in the eyes, can come from inside the head.
    route: ambulance
    do: [note_time, stay_with_someone]
    avoid: [no_driving]
    fires_for: [{fainting: yes, headache: mild}, {fainting: yes, blunt_injury: yes}]
    not_for: [{fainting: yes, reduced_vision: yes, vision_persistent: no}]
  - id: sudden_sight_loss
    level: red
    immediate: (vision_duration = under_1_day or unknown) or (over_50 and headache != none)
    source: table_1
    guidance: [ahn, college, aao_transient_loss]
    when: sight_loss and vision_onset = sudden and sight_not_passed and sight_not_old
    reason: Sudden loss of sight needs treatment within hours, whatever its cause.
    route: emergency_now
    do: [in_case_of_blow, note_time, bring_medicines]
    avoid: [no_driving, no_waiting]
    fires_for: [{reduced_vision: yes, vision_onset: sudden}, {field_defect: yes, vision_onset: sudden}]
    not_for:
      - {reduced_vision: yes, vision_onset: gradual}
      - {reduced_vision: yes, vision_onset: sudden, vision_duration: over_1_month}
  - id: spreading_curtain
    level: red
    guidance: [cks_detachment, east_yorkshire]
    when: >-
      field_defect and shadow_this_week and sight_not_passed and (vision_eyes = one or unknown)
      and (vision_worsening or floaters or flashes)
    reason: A shadow that is spreading, or comes with flashes or spots, can mean that the retina is coming away. An operation today may save the sight.
    route: emergency_now
    do: [note_time, bring_medicines]
    avoid: [no_driving, no_straining]
    fires_for:
      - {field_defect: yes, vision_onset: gradual, vision_duration: 1_to_7_days, vision_worsening: yes}
      - {field_defect: yes, floaters: yes, shadow_duration: 1_to_7_days}
    not_for: [{field_defect: yes, vision_duration: over_1_month, vision_worsening: yes}]
  - id: sight_lost_today
    level: red
    immediate: always
    guidance: [college, queensland]
    # What began today is sudden, whether or not anyone said so.
    when: >-
      (reduced_vision and vision_duration = under_1_day and vision_onset is unknown and sight_not_passed and not_cleared
      and (age >= 50 or acuity < 0.1))
      or (field_defect and sight_not_passed and not_usual_migraine
      and (shadow_duration = under_1_day or (shadow_duration is unknown and vision_duration = under_1_day)))
      or (sight_left = shapes_only and (vision_duration in (under_1_day, 1_to_7_days) or unknown))
    reason: Sight that has just been lost needs treatment within hours, whatever its cause.
    route: emergency_now
    do: [note_time, bring_medicines]
    avoid: [no_driving, no_waiting]
    fires_for:
      - {age: 70, reduced_vision: yes, vision_duration: under_1_day}
      - {field_defect: yes, shadow_duration: under_1_day, glare: yes, vision_duration: over_1_month}
      - {reduced_vision: yes, sight_left: shapes_only}
    not_for:
      - {age: 20, reduced_vision: yes, vision_duration: under_1_day}
      - {reduced_vision: yes, sight_left: shapes_only, vision_duration: over_1_month}
  - id: passing_sight_loss
    level: red
    immediate: vision_duration in (under_1_day, 1_to_7_days) or unknown
    guidance: [aao_transient_loss, nice_stroke]
    when: >-
      (sight_blackout or (sight_loss and vision_onset = sudden and vision_persistent = no and not_cleared))
      and ((sight_not_old and not_usual_migraine) or vision_eyes = one)
      and (over_50 or systemic has vascular or systemic has hypertension or systemic has diabetes)
    reason: Sight that suddenly goes and comes back can be the warning before a stroke.
    route: emergency_now
    do: [note_time, bring_medicines]
    avoid: [no_driving, no_waiting]
    fires_for:
      - {age: 68, reduced_vision: yes, vision_onset: sudden, vision_persistent: no}
      - {age: 40, sight_blackout: yes, systemic: vascular}
    not_for:
      - {age: 25, sight_blackout: yes}
      - {age: 62, reduced_vision: yes, vision_onset: sudden, vision_persistent: no, clears_on_blinking: yes}
  - id: third_nerve_palsy
    level: red
    immediate: always
    guidance: [college, nhs_highland, nhs_double_vision]
    when: >-
      (unequal_pupils and (ptosis or eye_will_not_move or headache = severe))
      or (ptosis and eye_will_not_move and (painful_eye or headache != none) and (sign_not_old or double_vision))
    reason: A drooping lid, a changed pupil or double vision, together or with pain, can mean a damaged artery in the head or neck.
    route: emergency_now
    do: [note_time, stay_with_someone]
    avoid: [no_aspirin, no_driving]
    fires_for: [{unequal_pupils: yes, ptosis: yes}, {ptosis: yes, double_vision: yes, headache: mild}]
    not_for: [{ptosis: yes, double_vision: yes}]
  - id: painful_drooping_lid
    level: red
    guidance: [nhs_highland, south_australia]
    when: (ptosis or unequal_pupils) and sign_new and (headache != none or stiff_neck or (ptosis and painful_eye))
    reason: A newly drooping lid or changed pupil, with pain in the eye, head or neck, can mean a torn artery in the neck.
    route: emergency_now
    do: [note_time, stay_with_someone]
    avoid: [no_aspirin, no_driving]
    fires_for:
      - {ptosis: yes, eye_pain: dull, other_duration: 1_to_7_days}
      - {unequal_pupils: yes, stiff_neck: yes, sign_duration: under_1_day}
    not_for: [{ptosis: yes, headache: mild, other_duration: over_1_month}]
  - id: injury_on_blood_thinners
    level: red
    guidance: [nhs_head_injury]
    when: systemic has anticoagulant and (blunt_injury or head_injury)
    reason: With medicine that thins the blood, even a small blow or fall can cause bleeding in the head or behind the eye.
    route: emergency_now
    do: [stay_with_someone, bring_medicines]
    avoid: [no_aspirin, no_driving]
    fires_for: [{systemic: anticoagulant, blunt_injury: yes}, {systemic: anticoagulant, head_injury: yes}]
    not_for: [{systemic: anticoagulant, red_eye: blood_patch}]
  - id: infection_inside_the_eye
    level: red
    guidance: [merck, college]
    when: >-
      hypopyon
      or (inflamed and painful_eye and acuity <= 0.05 and sight_this_week)
      or ((reduced_vision or floaters) and sight_not_old and (inflamed or painful_eye)
      and (other_risks has injected_drugs or other_risks has hospital_stay or (fever and floaters)))
    reason: These signs can mean an infection inside the eye, which can take the sight within a day.
    route: emergency_now
    do: [bring_medicines]
    avoid: [never_press, no_old_drops, no_driving]
    fires_for:
      - {hypopyon: yes}
      - {red_eye: mild, eye_pain: dull, reduced_vision: yes, acuity: CF, vision_duration: 1_to_7_days}
      - {floaters: yes, red_eye: mild, other_risks: injected_drugs}
    not_for: [{red_eye: mild, fever: yes}]
  - id: severe_eye_pain
    level: red
    # This may be angle closure without its usual company.
    immediate: (age >= 45 or unknown) and (halos or nausea or unequal_pupils or cloudy_cornea or (reduced_vision and headache != none))
    source: table_1
    guidance: [ahn, college]
    # A high score counts as eye pain unless the eye itself is said not to hurt.
    when: pain_score >= 5 and pain_not_passed and ((eye_pain != none or unknown) or light_hurts)
    reason: Strong eye pain that does not let up can mean high pressure or a serious infection.
    route: emergency_now
    do: [in_case_of_blow, lenses_out, bring_medicines]
    avoid: [never_press, no_old_drops, no_driving]
    fires_for: [{eye_pain: sharp, pain_score: 9}]
    not_for:
      - {eye_pain: sharp, pain_score: 2}
      - {eye_pain: sharp, pain_score: 9, pain_persistent: no}
      - {eyelid_pain: yes, pain_score: 6}
  - id: severe_photophobia
    level: red
    source: table_1
    guidance: [ahn, nhs_red_eye]
    when: photophobia = severe and pain_not_passed
    reason: When light hurts this much, the eye may be badly inflamed or infected.
    route: emergency_now
    do: [in_case_of_blow, lenses_out, bring_medicines]
    avoid: [no_old_drops, no_driving]
    fires_for: [{photophobia: severe}]
    not_for: [{photophobia: mild}, {photophobia: severe, pain_persistent: no}]
  - id: only_eye_failing
    level: red
    guidance: [practice]
    when: only_seeing_eye and ((sight_loss and sight_this_week) or blunt_injury)
    reason: New loss of sight in the only good eye, or a blow to it, puts all sight at risk.
    route: emergency_now
    do: [bring_medicines]
    avoid: [no_driving, no_waiting]
    fires_for: [{only_seeing_eye: yes, reduced_vision: yes, vision_duration: 1_to_7_days}]
    not_for: [{only_seeing_eye: yes, reduced_vision: yes, vision_duration: over_1_month}]
  - id: baby_with_fever
    level: red
    guidance: [nice_fever]
    when: age < 0.25 and fever
    reason: A baby under 3 months old with a fever can become very ill very quickly.
    route: emergency_now
    do: [note_time]
    avoid: [no_waiting]
    fires_for: [{age: 3 weeks, fever: yes}]
    not_for: [{age: 2, fever: yes}]
  - id: squint_in_a_sick_child
    level: red
    guidance: [nice_neurology]
    when: age < 16 and (squint or nystagmus) and sign_new and (nausea or headache = severe or dizziness)
    reason: In a child, an eye that newly turns or wobbles, with sickness or a bad headache, can mean pressure in the head.
    route: emergency_now
    do: [note_time]
    avoid: [no_waiting]
    fires_for: [{age: 6, squint: yes, nausea: yes, other_duration: 1_to_4_weeks}]
    not_for: [{age: 6, squint: yes, other_duration: 1_to_4_weeks}]

  # Orange
  - id: injured_baby
    level: orange
    guidance: [nhs_babies]
    when: >-
      (age < 2 and (red_eye = blood_patch or blood_in_eye or bleeding_from_eye or heat_burn))
      or (age < 1 and (blunt_injury or head_injury or penetrating_injury or chemical_splash or cut_lid))
    reason: Blood in a baby's eye, or an injury to a baby, needs a full check by a children's doctor today.
    route: today
    do: [note_time]
    avoid: [no_old_drops, no_waiting]
    for_clinician: This may be a non-accidental injury. Follow your safeguarding route, and arrange a paediatric examination today.
    fires_for: [{age: 6 weeks, red_eye: blood_patch}, {age: 4 months, blunt_injury: yes}]
    not_for: [{age: 40, red_eye: blood_patch}]
  - id: arc_exposure
    level: orange
    source: table_1
    guidance: [ahn]
    when: arc_exposure
    reason: Welding light and strong ultraviolet light can burn the surface of the eye.
    route: today
    do: [lenses_out, dim_light]
    avoid: [never_press, no_old_drops]
    fires_for: [{arc_exposure: yes}]
    not_for: [{glare: yes}]
  - id: blunt_injury
    level: orange
    source: table_1
    guidance: [ahn, college]
    when: blunt_injury
    reason: A blow can damage the inside of the eye, or the bone around it, without showing.
    route: today
    do: [cold_cloth, sit_up]
    avoid: [never_press, no_nose_blowing, no_aspirin]
    fires_for: [{blunt_injury: yes}]
    not_for: [{eye_history: past_injury}]
  - id: foreign_body
    level: orange
    source: table_1
    guidance: [ahn, college]
    when: foreign_body
    reason: Something may still be in the eye, and a scratch can become infected.
    route: today
    do: [lenses_out, rinse_gently]
    avoid: [never_press, leave_object]
    fires_for: [{foreign_body: yes}]
    not_for: [{gritty: yes}]
  - id: cut_lid
    level: orange
    guidance: [college]
    when: cut_lid
    reason: A cut eyelid needs careful repair, and the eye under it needs checking.
    route: today
    do: [cover_cut]
    avoid: [never_press]
    fires_for: [{blunt_injury: yes, cut_lid: yes}]
    not_for: [{blunt_injury: yes}]
  - id: heat_or_fumes
    level: orange
    guidance: [queensland]
    when: heat_burn or fumes
    reason: Heat and fumes can burn the eye and its lids, and the damage may show only later.
    route: today
    do: [rinse_cut_eye, rinse_now, lenses_out]
    avoid: [never_press, no_old_drops]
    fires_for: [{heat_burn: yes}, {fumes: yes}]
    not_for: [{burning: yes}]
  - id: body_fluid
    level: orange
    guidance: [practice]
    when: body_fluid
    reason: Blood and body fluids can carry infections, and medicine to prevent them works best within hours.
    route: today
    do: [rinse_now, lenses_out, ask_about_prevention]
    avoid: [no_waiting]
    fires_for: [{body_fluid: yes}]
    not_for: [{discharge: yes}]
  - id: head_injury
    level: orange
    guidance: [nhs_head_injury]
    when: head_injury
    reason: An eye problem after a blow to the head needs a quick check.
    route: today
    do: [stay_with_someone]
    avoid: [no_aspirin, no_straining]
    fires_for: [{head_injury: yes}]
    not_for: [{headache: mild}]
  - id: contact_lens_problem
    level: orange
    source: table_1
    guidance: [ahn, nhs_red_eye]
    when: contact_lens_problem
    reason: A problem that starts with contact lenses can be an infection that scars the eye.
    route: today
    do: [lenses_out]
    avoid: [no_patch, no_old_drops]
    fires_for: [{contact_lenses: yes, contact_lens_problem: yes}]
    not_for: [{contact_lenses: yes}]
  - id: corneal_graft
    level: orange
    source: table_1
    guidance: [ahn]
    when: eye_surgery has corneal_graft
    reason: Any new problem in an eye with a cornea transplant needs a quick check.
    route: today
    do: [tell_surgeon, bring_medicines]
    avoid: [never_press]
    fires_for: [{eye_surgery: corneal_graft, itching: yes}]
    not_for: [{eye_surgery: cataract, itching: yes}]
  - id: red_eye_after_glaucoma_surgery
    level: orange
    guidance: [moorfields_bleb]
    when: eye_surgery has glaucoma and (inflamed or discharge or painful_eye)
    reason: Even years after a glaucoma operation, a pink, sticky or sore eye can be the start of a serious infection.
    route: today
    do: [tell_surgeon, bring_medicines]
    avoid: [never_press, no_waiting]
    fires_for: [{eye_surgery: glaucoma, surgery_elapsed: over_2_months, red_eye: mild, lid_crusting: yes}]
    not_for: [{eye_history: glaucoma, red_eye: mild}]
  - id: curtain
    level: orange
    guidance: [cks_detachment, college]
    when: >-
      (field_defect and shadow_not_old and (not_usual_migraine or sight_not_passed))
      or (peripheral_loss and (sight_this_week or (vision_onset = sudden and sight_not_old)))
    reason: A new shadow, or a new gap in the view, can mean damage to the retina, at the back of the eye, or to its nerve.
    route: today
    do: [note_time]
    avoid: [no_driving, no_straining]
    fires_for: [{field_defect: yes}, {peripheral_loss: yes, vision_duration: 1_to_7_days}]
    not_for:
      - {field_defect: yes, vision_duration: over_1_month}
      - {field_defect: yes, vision_persistent: no, usual_migraine: yes}
  - id: flashes_with_floaters
    level: orange
    guidance: [college_floaters, cks_detachment]
    when: floaters and (flashes or reduced_vision) and floaters_not_old
    reason: New floating spots with flashes or blur can mean a tear or a bleed at the back of the eye.
    route: today
    do: [check_each_eye]
    avoid: [no_driving, no_straining]
    fires_for: [{floaters: yes, flashes: yes}, {floaters: yes, reduced_vision: yes, floaters_duration: 1_to_4_weeks}]
    not_for: [{floaters: yes, flashes: yes, vision_duration: over_1_month}]
  - id: new_floaters_or_flashes
    level: orange
    guidance: [cks_detachment, college_floaters]
    # Flashes in both eyes at once come from the brain, and not from a retina.
    when: >-
      (floaters or (flashes and (vision_eyes = one or unknown) and not_usual_migraine))
      and (floaters_today or (risk_of_retinal_tear and (floaters_this_week or (vision_onset = sudden and vision_duration is unknown))))
    reason: Floating spots or flashes that have just begun can mean a tear at the back of the eye.
    route: today
    do: [check_each_eye]
    avoid: [no_driving, no_straining]
    fires_for:
      - {age: 30, floaters: yes, vision_duration: under_1_day}
      - {age: 35, flashes: yes, eye_history: short_sight, vision_duration: 1_to_7_days}
    not_for:
      - {age: 30, floaters: yes, vision_duration: 1_to_4_weeks}
      - {age: 30, flashes: yes, vision_eyes: both, vision_duration: under_1_day}
  - id: brief_sight_loss
    level: orange
    guidance: [college]
    when: >-
      (sight_blackout or (sight_loss and vision_onset = sudden and vision_persistent = no and not_cleared))
      and sight_not_old and not_usual_migraine
    reason: Sight that suddenly goes needs a quick check, even when it comes back.
    route: today
    do: [note_time]
    avoid: [no_driving]
    fires_for: [{age: 25, sight_blackout: yes}, {age: 25, reduced_vision: yes, vision_onset: sudden, vision_persistent: no}]
    not_for: [{age: 25, sight_blackout: yes, usual_migraine: yes}]
  - id: sight_loss_of_unknown_onset
    level: orange
    guidance: [college, south_australia]
    # Until someone says that it crept up or is slight, it is taken for what it may well be.
    when: >-
      reduced_vision and vision_onset is unknown and not_cleared and (sight_left != none or unknown) and (acuity < 0.8 or unknown)
      and (vision_duration = under_1_day or (age >= 50 and (vision_duration = 1_to_7_days or unknown)))
    reason: Loss of sight that may have come on quickly needs a check today.
    route: today
    do: [check_each_eye, note_time]
    avoid: [no_driving]
    fires_for: [{age: 75, reduced_vision: yes}, {age: 20, reduced_vision: yes, vision_duration: under_1_day}]
    not_for: [{age: 20, reduced_vision: yes}, {age: 75, reduced_vision: yes, vision_onset: gradual}]
  - id: very_poor_acuity
    level: orange
    guidance: [college, practice]
    when: ((acuity < 0.1 and pinhole_does_not_help) or sight_left = shapes_only) and sight_not_old
    reason: Sight as poor as this needs explaining today, unless it has been so for a long time.
    route: today
    do: [bring_medicines]
    avoid: [no_driving]
    fires_for: [{acuity: 3/60}, {reduced_vision: yes, sight_left: shapes_only, vision_duration: 1_to_4_weeks}]
    not_for: [{acuity: 3/60, reduced_vision: yes, vision_duration: over_1_month}, {acuity: 3/60, pinhole_acuity: 6/6}]
  - id: one_eye_newly_worse
    level: orange
    guidance: [college, practice]
    when: >-
      ((one_eye_much_worse and pinhole_does_not_help) or (sight_left != none and vision_eyes = one))
      and (vision_duration in (under_1_day, 1_to_7_days) or unknown)
    reason: One eye that has become much worse than the other needs explaining today.
    route: today
    do: [bring_medicines]
    avoid: [no_driving]
    fires_for:
      - {reduced_vision: yes, acuity: 6/24, acuity_other_eye: 6/6}
      - {reduced_vision: yes, sight_left: cannot_read, vision_eyes: one, vision_duration: 1_to_7_days}
    not_for: [{acuity: 6/24, acuity_other_eye: 6/18}, {acuity: 6/24, acuity_other_eye: 6/6, pinhole_acuity: 6/6}]
  - id: afferent_pupil_defect
    level: orange
    guidance: [practice]
    when: afferent_pupil_defect
    reason: A pupil that responds less to light than the other means damage to the retina or its nerve.
    route: today
    do: [bring_medicines]
    avoid: [no_driving]
    fires_for: [{afferent_pupil_defect: yes}]
    not_for: [{afferent_pupil_defect: no}]
  - id: high_pressure
    level: orange
    guidance: [east_yorkshire]
    when: pressure_right >= 30 or pressure_left >= 30
    reason: A pressure of 30 mmHg or more needs treatment on the same day.
    route: today
    do: [bring_medicines]
    avoid: [no_waiting]
    fires_for: [{pressure_right: 34}, {pressure_left: 34}]
    not_for: [{pressure_right: 20, pressure_left: 20}]
  - id: very_low_pressure
    level: orange
    guidance: [practice]
    when: pressure_right <= 5 or pressure_left <= 5
    reason: A pressure of 5 mmHg or less can mean a leaking wound or a detachment.
    route: today
    do: [bring_medicines]
    avoid: [never_press]
    fires_for: [{pressure_right: 3}, {pressure_left: 3}]
    not_for: [{pressure_right: 12, pressure_left: 12}]
  - id: only_seeing_eye
    level: orange
    guidance: [practice]
    when: only_seeing_eye and (sight_symptom or painful_eye)
    reason: Any change of sight or pain in the only good eye puts all sight at risk.
    route: today
    do: [bring_medicines]
    avoid: [careful_driving, no_waiting]
    fires_for: [{only_seeing_eye: yes, floaters: yes}]
    not_for: [{only_seeing_eye: yes, itching: yes}]
  - id: sight_change_in_pregnancy
    level: orange
    guidance: [nhs_pre_eclampsia]
    when: pregnant and ((sight_symptom and sight_not_old) or double_vision)
    reason: In or just after pregnancy, a new change in sight can mean dangerously high blood pressure.
    route: today
    do: [tell_maternity]
    avoid: [no_waiting]
    for_clinician: This can be pre-eclampsia. Take the blood pressure, and test the urine for protein.
    fires_for: [{pregnant: yes, reduced_vision: yes}]
    not_for: [{pregnant: yes, itching: yes}]
  - id: new_double_vision
    level: orange
    guidance: [nhs_double_vision, south_australia, queensland]
    when: double_vision and double_vision_not_old and (double_vision_cover = goes or unknown)
    reason: New double vision can come from the nerves or blood vessels in the head.
    route: today
    do: [note_time, bring_medicines]
    avoid: [no_driving]
    fires_for: [{double_vision: yes}, {double_vision: yes, other_persistent: no, vision_onset: gradual}]
    not_for: [{double_vision: yes, other_duration: over_1_month}, {double_vision: yes, double_vision_cover: stays}]
  - id: new_nerve_sign
    level: orange
    guidance: [south_australia, queensland, nice_neurology]
    when: (unequal_pupils and sign_not_old) or (nerve_sign and sign_this_week) or (ptosis and sign_not_old and headache != none)
    reason: A new change in a pupil, an eyelid or the way that the eye moves can come from the nerves in the head.
    route: today
    do: [bring_photos]
    avoid: [no_driving]
    fires_for: [{unequal_pupils: yes}, {age: 3, squint: yes, other_duration: 1_to_7_days}, {ptosis: yes, headache: mild}]
    not_for: [{squint: yes}, {ptosis: yes, other_duration: over_1_month}]
  - id: sight_change_with_nerve_symptoms
    level: orange
    guidance: [nice_stroke, nice_headache]
    when: >-
      (sight_loss and sight_this_week and (dizziness or tingling_limbs or fainting) and not_usual_migraine)
      or (other_risks has cancer and ((sight_loss and sight_not_old) or (headache != none and headache_not_old)))
    reason: A new change in sight with dizziness or tingling, or a new headache or loss of sight after cancer, can come from inside the head.
    route: today
    do: [note_time, bring_medicines]
    avoid: [no_driving]
    fires_for: [{reduced_vision: yes, tingling_limbs: yes, vision_duration: 1_to_7_days}, {headache: mild, other_risks: cancer}]
    not_for: [{reduced_vision: yes, dizziness: yes, vision_duration: over_1_month}]
  - id: newborn_sticky_eye
    level: orange
    guidance: [nhs_red_eye, perth]
    when: (age < 0.09 and (discharge or inflamed or inner_corner_swelling)) or (age < 0.25 and lid_swelling)
    reason: In a very young baby, a red, swollen or sticky eye can be an infection that harms sight.
    route: today
    do: [wipe_babys_eye]
    avoid: [no_old_drops]
    fires_for: [{age: 10 days, discharge: yes}, {age: 2 months, lid_swelling: yes}]
    not_for: [{age: 6 months, discharge: yes}]
  - id: fierce_conjunctivitis
    level: orange
    guidance: [nhs_conjunctivitis]
    when: >-
      profuse_pus or (discharge and other_risks has sexual_infection)
      or (red_eye = marked and discharge and (lid_swelling or conjunctival_swelling) and (other_duration = under_1_day or age < 1))
    reason: An eye that is very red and swollen or full of pus, or is sticky after a sexual infection, can have an infection that harms sight.
    route: today
    do: [lenses_out]
    avoid: [no_patch, no_old_drops]
    fires_for:
      - {discharge: yes, profuse_pus: yes}
      - {discharge: yes, other_risks: sexual_infection}
      - {red_eye: marked, discharge: yes, lid_swelling: yes, other_duration: under_1_day}
    not_for: [{red_eye: mild, discharge: yes}]
  - id: zoster
    level: orange
    guidance: [college]
    when: forehead_rash
    reason: A sore or blistering rash near the eye can be shingles. The medicine works best in the first 3 days.
    route: today
    do: [lenses_out]
    avoid: [rash_contact, no_old_drops]
    fires_for: [{forehead_rash: yes}]
    not_for: [{lid_crusting: yes}]
  - id: corneal_ulcer
    level: orange
    guidance: [college]
    when: >-
      ((spot_on_cornea or cloudy_cornea) and (painful_eye or inflamed or light_hurts))
      or fluorescein_staining in (patch, branching)
    reason: A white spot, haze or raw patch on the front of the eye can be an ulcer, which can scar within days.
    route: today
    do: [lenses_out]
    avoid: [no_patch, no_old_drops]
    fires_for: [{spot_on_cornea: yes, red_eye: mild}, {fluorescein_staining: branching}]
    not_for: [{spot_on_cornea: yes}, {fluorescein_staining: specks}]
  - id: sore_eye_in_lens_wearer
    level: orange
    guidance: [nhs_red_eye, college]
    when: >-
      contact_lenses and (((painful_eye or light_hurts) and (pain_not_old or inflamed))
      or (inflamed and (other_not_old or redness_duration != over_1_month)))
    reason: In someone who wears contact lenses, a red or painful eye can be an ulcer.
    route: today
    do: [lenses_out]
    avoid: [no_patch, no_old_drops]
    fires_for: [{contact_lenses: yes, eye_pain: dull}, {contact_lenses: yes, red_eye: mild}]
    not_for: [{contact_lenses: yes, dryness: yes}]
  - id: blood_in_eye
    level: orange
    guidance: [college]
    when: blood_in_eye
    reason: Blood inside the front of the eye can raise the pressure in it.
    route: today
    do: [sit_up]
    avoid: [never_press, no_aspirin, no_straining]
    fires_for: [{blood_in_eye: yes}]
    not_for: [{red_eye: blood_patch}]
  - id: infected_lids
    level: orange
    guidance: [college, perth]
    when: >-
      (lid_swelling and (fever or pain_on_movement or lid_swollen_shut))
      or (inner_corner_swelling and (eyelid_pain or painful_eye or fever))
    reason: A painful, feverish or tight swelling near the eye can be an infection that spreads.
    route: today
    do: [bring_medicines]
    avoid: [no_squeezing]
    fires_for: [{age: 4, lid_swelling: yes, fever: yes, other_eyes: both}, {inner_corner_swelling: yes, eyelid_pain: yes}]
    not_for: [{lid_swelling: yes, eyelid_pain: yes}]
  - id: threatened_by_bulging
    level: orange
    guidance: [college, practice]
    when: bulging_eye and (sign_this_week or (age < 16 and sign_not_old) or reduced_vision or colour_change)
    reason: An eye that bulges quickly, or with worse sight, may have something pressing on its nerve.
    route: today
    do: [bring_photos]
    avoid: [never_press]
    fires_for: [{bulging_eye: yes, other_duration: 1_to_7_days}, {bulging_eye: yes, colour_change: yes}]
    not_for: [{bulging_eye: yes, other_duration: over_1_month}]
  - id: facial_palsy
    level: orange
    guidance: [college]
    when: facial_droop and droop_not_old
    reason: A newly weak face needs medicine within 3 days, and an eye that cannot close can dry out.
    route: today
    do: [protect_open_eye]
    avoid: [no_waiting]
    fires_for: [{facial_droop: yes, other_duration: 1_to_7_days}]
    not_for: [{facial_droop: yes, other_duration: over_1_month}]
  - id: possible_arteritis
    level: orange
    guidance: [nhs_arteritis]
    when: >-
      (over_50 and jaw_or_scalp_pain)
      or (age >= 50 and headache != none and ((double_vision and double_vision_not_old) or (sight_loss and sight_this_week)))
    reason: Over the age of 50, a sore jaw or scalp, or a headache with a new sight problem, can put the sight at risk.
    route: today
    do: [mention_arteritis]
    avoid: [no_waiting]
    fires_for: [{age: 70, jaw_or_scalp_pain: yes}, {age: 70, headache: mild, double_vision: yes}]
    not_for: [{age: 30, jaw_or_scalp_pain: yes}]
  - id: new_headache_over_50
    level: orange
    guidance: [nhs_arteritis, nice_headache]
    when: >-
      age >= 50 and headache != none and not_usual_migraine
      and (headache_duration != over_1_month
      or (headache_new and ((other_persistent = yes or unknown) or other_worsening)) or (headache_not_old and age >= 65))
    reason: Over the age of 50, a new kind of headache needs checking today, because one of its causes puts the sight at risk.
    route: today
    do: [arteritis_in_case]
    avoid: [no_waiting]
    fires_for: [{age: 77, headache: mild, dryness: yes, other_duration: 1_to_7_days}]
    not_for: [{age: 30, headache: mild, other_duration: 1_to_7_days}, {age: 77, headache: mild, other_duration: over_1_month}]
  - id: pressure_in_head
    level: orange
    guidance: [nice_headache, nhs_headache, college]
    when: >-
      (headache = severe and double_vision)
      or (headache = severe and not_usual_migraine
      and (headache_not_old or sight_loss or peripheral_loss or (nausea and (other_worsening = yes or unknown))))
      or (headache != none and nausea and (double_vision or (reduced_vision and not_usual_migraine)))
    reason: A new, very bad headache, or a headache with sickness or a change in sight, can mean raised pressure in the head.
    route: today
    do: [bring_medicines]
    avoid: [no_driving]
    fires_for: [{headache: severe, other_duration: 1_to_7_days}, {headache: mild, nausea: yes, reduced_vision: yes}]
    not_for: [{headache: mild, nausea: yes}, {headache: severe, nausea: yes, usual_migraine: yes}]
  - id: weak_immunity
    level: orange
    guidance: [merck, practice]
    when: >-
      (systemic has immunocompromised or other_risks has injected_drugs or other_risks has hospital_stay)
      and ((floaters and floaters_not_old) or (sight_loss and sight_not_old) or (inflamed and painful_eye))
    reason: With a weak immune system, or after a drip or injected drugs, an infection inside the eye can spread fast with few signs.
    route: today
    do: [bring_medicines]
    avoid: [no_old_drops]
    fires_for: [{systemic: immunocompromised, floaters: yes}, {other_risks: hospital_stay, reduced_vision: yes}]
    not_for: [{systemic: immunocompromised, itching: yes}]
  - id: ethambutol
    level: orange
    guidance: [practice]
    when: medicines_taken has ethambutol and (sight_loss or colour_change or peripheral_loss)
    reason: Ethambutol can damage the nerve that carries sight, and the sooner that is found the more comes back.
    route: today
    do: [ask_before_next_dose, bring_medicines]
    avoid: [careful_driving]
    fires_for: [{medicines_taken: ethambutol, colour_change: yes}]
    not_for: [{medicines_taken: ethambutol, itching: yes}]
  - id: unsettled_after_surgery
    level: orange
    guidance: [college]
    when: >-
      (recent_surgery and (inflamed or discharge or light_hurts or floaters or flashes))
      or (past_surgery and surgery_elapsed is unknown and painful_eye)
    reason: A new problem in an eye that may have had a recent operation needs a quick check.
    route: today
    do: [tell_surgeon]
    avoid: [never_press]
    fires_for: [{eye_surgery: cataract, surgery_elapsed: under_2_months, discharge: yes}, {eye_surgery: retina, eye_pain: dull}]
    not_for: [{eye_surgery: cataract, surgery_elapsed: over_2_months, discharge: yes}]
  - id: very_red_eyes_with_fever
    level: orange
    guidance: [nhs_red_eye, nhs_stevens_johnson]
    when: red_eye = marked and fever
    reason: Very red eyes with a fever can be part of an illness of the whole body.
    route: today
    do: [bring_medicines]
    avoid: [no_waiting]
    fires_for: [{age: 3, red_eye: marked, fever: yes, other_eyes: both}]
    not_for: [{age: 3, red_eye: mild, fever: yes, other_eyes: both}]
  - id: infant_glaucoma
    level: orange
    guidance: [queensland]
    when: age < 3 and (cloudy_cornea or (light_hurts and watering))
    reason: In a baby or toddler, a misty eye, or a watery eye that hates light, can mean high pressure in the eye.
    route: today
    do: [bring_photos]
    avoid: [no_waiting]
    fires_for: [{age: 6 months, cloudy_cornea: yes}, {age: 1, photophobia: mild, watering: yes}]
    not_for: [{age: 6 months, watering: yes}]
  - id: inflamed_inside
    level: orange
    guidance: [college, nhs_red_eye]
    when: >-
      (inflamed and painful_eye and (light_hurts or reduced_vision) and pain_not_old)
      or (inflamed and (painful_eye or light_hurts)
      and (eye_history has uveitis or eye_history has herpes or medicines_taken has steroid or treatment_failed))
    reason: A red, sore eye may be inflamed on the inside if there is blur or pain from light, or if it has needed treatment before.
    route: today
    do: [lenses_out, dim_light]
    avoid: [no_old_drops]
    fires_for: [{red_eye: mild, eye_pain: dull, photophobia: mild}, {red_eye: mild, photophobia: mild, eye_history: uveitis}]
    not_for: [{red_eye: mild, eye_pain: dull}]
  - id: one_very_red_eye
    level: orange
    source: table_1
    guidance: [ahn, nhs_red_eye]
    when: >-
      red_eye = marked and (other_eyes = one or unknown)
      and (redness_duration in (under_1_day, 1_to_7_days) or (redness_duration is unknown and other_this_week))
    reason: One eye that has just turned very red needs a quick check, because some causes harm sight.
    route: today
    do: [lenses_out]
    avoid: [no_old_drops]
    fires_for: [{red_eye: marked}, {red_eye: marked, redness_duration: under_1_day, other_duration: over_1_month}]
    not_for: [{red_eye: marked, other_eyes: both}, {red_eye: mild, other_eyes: one}]
  - id: attacks_of_strong_pain
    level: orange
    guidance: [college]
    when: pain_score >= 7 or photophobia = severe
    reason: Pain as strong as this needs a quick check, even when it comes and goes or is only in the eyelid.
    route: today
    do: [bring_medicines]
    avoid: [no_old_drops]
    fires_for: [{eyelid_pain: yes, pain_score: 9}, {photophobia: severe, pain_persistent: no}]
    not_for: [{eyelid_pain: yes, pain_score: 3}]
  - id: undated_warning_sign
    level: orange
    guidance: [practice]
    when: >-
      (other_duration = over_1_month
      and ((surface_symptom and ((double_vision and double_vision_duration is unknown)
      or (sign_duration is unknown and (unequal_pupils or ((ptosis or squint) and headache != none)))))
      or ((surface_symptom or eye_fatigue or discharge or spot_on_white) and ((facial_droop and droop_duration is unknown)
      or (headache_duration is unknown and (headache = severe or (headache != none and age >= 65)))))))
      or (glare and vision_duration = over_1_month and field_defect and shadow_duration is unknown)
    reason: There is a warning sign as well as an older, milder problem. We do not know when the warning sign began, so we treat it as new.
    route: today
    do: [note_time]
    avoid: [no_waiting]
    fires_for:
      - {itching: yes, facial_droop: yes, other_duration: over_1_month}
      - {dryness: yes, headache: severe, other_duration: over_1_month}
      - {glare: yes, field_defect: yes, vision_duration: over_1_month}
    not_for:
      - {itching: yes, facial_droop: yes, other_duration: over_1_month, droop_duration: over_1_month}
      - {facial_droop: yes, other_duration: over_1_month}

  # Yellow
  - id: double_vision
    level: yellow
    source: table_1
    guidance: [ahn, nhs_double_vision]
    when: double_vision
    reason: Double vision always needs to be explained.
    route: this_week
    do: [bring_medicines]
    avoid: [no_driving]
    fires_for: [{double_vision: yes, other_duration: over_1_month}]
    not_for: [{squint: yes}]
  - id: recent_sight_change
    level: yellow
    source: table_1
    guidance: [ahn]
    when: >-
      ((sight_loss or distortion or flashes or floaters or halos) and sight_not_old)
      or ((flashes or floaters) and floaters_duration != over_1_month) or (field_defect and shadow_duration != over_1_month)
    reason: A recent change in sight needs an eye examination.
    route: this_week
    do: [check_each_eye]
    avoid: [careful_driving]
    fires_for: [{reduced_vision: yes}, {halos: yes, vision_duration: 1_to_4_weeks}]
    not_for: [{reduced_vision: yes, vision_duration: over_1_month}]
  - id: unexplained_sight_change
    level: yellow
    guidance: [college_floaters, south_australia]
    when: >-
      (floaters and ((vision_worsening = yes or unknown) or reduced_vision or flashes or glare or systemic has diabetes))
      or (flashes and not_usual_migraine) or (reduced_vision and vision_eyes = one and vision_worsening)
      or sight_blackout or sight_left = shapes_only or (peripheral_loss and sight_not_old)
      or (field_defect and shadow_duration is unknown and (halos or night_blindness))
      or (field_defect and vision_worsening and (headache != none or age < 60))
      or ((one_eye_much_worse or (acuity < 0.1 and vision_worsening)) and pinhole_does_not_help)
    reason: Flashes, floating spots, losing part of the view, or one eye that is falling behind the other, needs an eye examination.
    route: this_week
    do: [check_each_eye]
    avoid: [careful_driving]
    fires_for:
      - {floaters: yes, reduced_vision: yes, vision_duration: over_1_month}
      - {peripheral_loss: yes}
      - {reduced_vision: yes, acuity: 6/36, acuity_other_eye: 6/6, vision_duration: over_1_month}
    not_for: [{floaters: yes, vision_duration: over_1_month, vision_worsening: no}]
  - id: narrowing_side_vision
    level: yellow
    guidance: [south_australia]
    when: peripheral_loss and (vision_worsening or headache != none or colour_change)
    reason: Side vision that keeps narrowing can mean pressure on the nerves that carry sight.
    route: this_week
    do: [check_each_eye]
    avoid: [no_driving]
    fires_for: [{peripheral_loss: yes, vision_eyes: both, vision_duration: over_1_month, vision_worsening: yes}]
    not_for: [{peripheral_loss: yes, vision_duration: over_1_month, vision_worsening: no}]
  - id: new_squint
    level: yellow
    guidance: [nice_neurology, south_australia]
    when: ((squint or ptosis or nystagmus) and sign_new) or (age < 16 and ptosis and (other_worsening or sign_not_old))
    reason: An eye that has started to turn or wobble, or a lid that has started to droop, can mean a problem in the eye or its nerves.
    route: this_week
    do: [bring_photos]
    avoid: [no_waiting]
    fires_for: [{age: 2, squint: yes, other_duration: 1_to_4_weeks}, {age: 2, ptosis: yes, other_duration: over_1_month, other_worsening: yes}]
    not_for: [{age: 4, squint: yes, other_duration: over_1_month}]
  - id: macular_distortion
    level: yellow
    guidance: [nice_macula]
    when: distortion and (over_50 or eye_history has macular_degeneration)
    reason: Bent lines can mean a leak at the back of the eye, and early treatment saves the most sight.
    route: this_week
    do: [check_each_eye]
    avoid: [no_waiting]
    fires_for: [{age: 75, distortion: yes, vision_duration: over_1_month}]
    not_for: [{age: 25, distortion: yes, vision_duration: over_1_month}]
  - id: sight_change_with_diabetes
    level: yellow
    guidance: [practice]
    when: systemic has diabetes and (sight_loss or distortion) and (vision_worsening = yes or unknown)
    reason: With diabetes, worse sight can mean swelling or bleeding at the back of the eye, which early treatment can stop.
    route: this_week
    do: [mind_diabetes, check_each_eye]
    avoid: [careful_driving]
    fires_for: [{systemic: diabetes, reduced_vision: yes, vision_duration: over_1_month}]
    not_for: [{systemic: diabetes, reduced_vision: yes, vision_duration: over_1_month, vision_worsening: no}]
  - id: white_pupil_in_child
    level: yellow
    guidance: [nice_cancer, queensland]
    when: white_pupil and (age < 16 or unknown)
    reason: A white pupil in a child can be a cataract or, rarely, a tumour. Both need quick treatment.
    route: this_week
    do: [bring_photos]
    avoid: [no_waiting]
    fires_for: [{age: 2, white_pupil: yes}]
    not_for: [{age: 80, white_pupil: yes}]
  - id: bulging_eye
    level: yellow
    guidance: [college]
    when: bulging_eye
    reason: A bulging eye can mean thyroid disease or a swelling behind the eye.
    route: this_week
    do: [bring_photos]
    avoid: [never_press]
    fires_for: [{bulging_eye: yes, other_duration: over_1_month}]
    not_for: [{lid_swelling: yes}]
  - id: growing_lump
    level: yellow
    guidance: [nhs_lids, south_australia]
    when: (lid_lump or spot_on_white) and other_duration = over_1_month and other_worsening and (age >= 40 or unknown)
    reason: A lump or spot that keeps growing for over a month needs checking, because a few are cancers.
    route: this_week
    do: [bring_photos]
    avoid: [no_squeezing]
    fires_for: [{age: 55, lid_lump: yes, other_duration: over_1_month, other_worsening: yes}]
    not_for: [{age: 55, lid_lump: yes, other_duration: over_1_month, other_worsening: no}]
  - id: unexplained_headache
    level: yellow
    guidance: [nice_headache]
    when: not_usual_migraine and (headache = severe or (headache != none and age >= 50 and headache_not_old))
    reason: A very bad headache, or a recent one over the age of 50, needs to be explained.
    route: this_week
    do: [bring_medicines]
    avoid: [no_waiting]
    fires_for: [{headache: severe, other_duration: over_1_month}, {age: 60, headache: mild}]
    not_for: [{age: 30, headache: mild}]
  - id: unexplained_eye_pain
    level: yellow
    guidance: [nhs_red_eye]
    when: >-
      (painful_eye and (pain_score >= 3 or unknown)
      and ((pain_eyes = one or unknown) or (pain_not_passed and (pain_duration != over_1_month or unknown))))
      or (light_hurts and reduced_vision and pain_not_passed)
    reason: Pain in the eye itself, or blur with pain from light, needs an examination.
    route: this_week
    do: [bring_medicines]
    avoid: [no_old_drops]
    fires_for: [{eye_pain: dull}, {photophobia: mild, reduced_vision: yes, vision_duration: over_1_month}]
    not_for: [{eye_pain: dull, pain_score: 1}, {eye_pain: dull, pain_eyes: both, pain_persistent: no}]
  - id: unsettled_eye
    level: yellow
    guidance: [nhs_red_eye, practice]
    # With no date, one red eye may be anything. Harmless causes mostly spread to both, or clear in a week.
    when: >-
      (inflamed and (other_eyes = one or unknown) and other_duration is unknown and (other_persistent = yes or unknown))
      or (discharge and other_duration = 1_to_4_weeks and (age >= 2 or unknown))
      or (lid_swelling and (other_eyes = one or unknown) and other_duration = under_1_day and other_worsening)
    reason: One red eye, a lid that is quickly swelling, or a sticky eye that has lasted over a week needs an examination.
    route: this_week
    do: [bring_photos]
    avoid: [no_old_drops]
    fires_for:
      - {red_eye: mild}
      - {age: 30, discharge: yes, other_duration: 1_to_4_weeks}
      - {lid_swelling: yes, other_duration: under_1_day, other_worsening: yes}
    not_for: [{red_eye: mild, discharge: yes, other_duration: 1_to_7_days}, {red_eye: mild, other_eyes: both}]
  - id: sticky_eye_in_lens_wearer
    level: yellow
    guidance: [nhs_red_eye, practice]
    when: contact_lenses and discharge
    reason: In someone who wears contact lenses, a sticky eye needs an examination.
    route: this_week
    do: [lenses_out]
    avoid: [no_old_drops]
    fires_for: [{contact_lenses: yes, discharge: yes, gritty: yes}]
    not_for: [{discharge: yes, gritty: yes}]
  - id: medicine_and_sight
    level: yellow
    guidance: [practice]
    when: (medicines_taken has hydroxychloroquine or medicines_taken has steroid) and sight_symptom
    reason: Steroids and hydroxychloroquine can harm sight slowly, so any change needs an examination.
    route: this_week
    do: [bring_medicines]
    avoid: [no_stopping_medicine]
    fires_for: [{medicines_taken: steroid, halos: yes, vision_duration: over_1_month}]
    not_for: [{medicines_taken: steroid, itching: yes}]
  - id: treatment_failed
    level: yellow
    guidance: [nhs_conjunctivitis, practice]
    when: treatment_failed and (inflamed or discharge or painful_eye or lid_swelling or sight_loss)
    reason: A problem that treatment has not helped may not be what it first seemed.
    route: this_week
    do: [bring_medicines]
    avoid: [no_old_drops]
    fires_for: [{treatment_failed: yes, red_eye: mild}]
    not_for: [{treatment_failed: yes, dryness: yes}]
  - id: unexplained_sign
    level: yellow
    guidance: [south_australia, practice]
    when: >-
      unequal_pupils or facial_droop or ((spot_on_cornea or cloudy_cornea) and other_not_old)
      or (rash_or_mouth_ulcers and inflamed)
    reason: A changed pupil, a weak face, a new mark on the front of the eye, or red eyes with a rash, needs an examination.
    route: this_week
    do: [bring_photos]
    avoid: [no_old_drops]
    fires_for: [{unequal_pupils: yes, other_duration: over_1_month}, {spot_on_cornea: yes}]
    not_for: [{spot_on_cornea: yes, other_duration: over_1_month}]
