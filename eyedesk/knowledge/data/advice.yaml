# What patients are told. Model-written; not reviewed by clinicians. docs/knowledge.md explains every field.

definitions:
  adult: age >= 16 or unknown
  not_a_small_child: age >= 5 or unknown
  may_wear_lenses: contact_lenses or contact_lens_problem or (contact_lenses is unknown and (age >= 8 or unknown))
  # Nothing so far points to another cause of a headache.
  no_other_cause: >-
    (red_eye != marked or unknown) and (eye_pain = none or unknown) and (forehead_rash = no or unknown)
    and (blunt_injury = no or unknown) and (head_injury = no or unknown) and (stroke_signs = no or unknown)

# `route` is used when no flag gives a more urgent one. `do` and `avoid` add to the flags' own steps.
levels:
  - id: red
    title: Emergency
    meaning: You need to be seen now.
    for_carer: Get %(patient)s seen now.
    route: emergency_now
    # The form can end on a red flag before it has asked what these hang on.
    do: [unless_worse, leave_lenses_out, arteritis_with_lost_sight]
    avoid: [no_driving, no_waiting]
  - id: orange
    title: Urgent
    meaning: You need to be seen within 24 hours.
    for_carer: Get %(patient)s seen within 24 hours.
    route: today
    do: [leave_lenses_out]
  - id: yellow
    title: Soon
    meaning: You need to be seen within 7 days.
    for_carer: Get %(patient)s seen within 7 days.
    route: this_week
    do: &self_care [leave_lenses_out, wipe_babys_eye, bathe_sticky_eye, be_gentle, be_gentle_with_child]
  - {id: green, title: Not urgent, meaning: Your answers show no sign of an emergency., do: *self_care, route: routine}

# Why, when no flag set the level.
reasons:
  open_questions: You were not sure about, or were not asked, some things that could be serious, so we cannot rule them out.
  symptoms: What you describe (%(symptoms)s) can come from a problem that needs to be seen this quickly.
  no_symptoms: Taken together, your answers are like those of people who need to be seen this quickly.
  green: You told us of no warning signs, and your answers are like those of people whose problem can wait.

# Where to go and by when, most urgent first. A result takes the first route that any of its flags names.
routes:
  - id: ambulance
    level: red
    when: Call an ambulance now
    where: Phone your local emergency number and ask for an ambulance.
    out_of_hours: Do this at any time of day or night, even if things start to get better.
    overrules: [unless_worse]
  - id: emergency_now
    level: red
    when: Go to an emergency department now
    where: Go to the nearest eye casualty or emergency department. Ask someone to take you.
    for_carer: Take %(patient)s to the nearest eye casualty or emergency department.
    out_of_hours: Go at any time of day or night. If you cannot get there quickly, phone your local emergency number.
  - id: phone_now
    level: orange
    when: Phone for advice now
    where: Phone an eye casualty or your local urgent medical advice line, and tell them what you are not sure about.
    out_of_hours: Do this at any time of day or night. If nobody answers, go to an emergency department.
  - id: today
    level: orange
    when: Get advice today
    where: Phone an eye casualty, an optometrist (optician) or your doctor today, and ask to be seen within 24 hours.
    for_carer: Phone an eye casualty, an optometrist (optician) or a doctor today, and ask for %(patient)s to be seen within 24 hours.
    out_of_hours: If they are closed, phone the out-of-hours doctor or go to an emergency department. Do not wait for them to open.
  - id: this_week
    level: yellow
    when: Be seen within 7 days
    where: Book an optometrist (optician), an eye clinic or your doctor, and say that it needs to be this week.
    out_of_hours: If they are closed, phone on the next working day.
  - id: routine
    level: green
    when: Book a routine visit if it does not settle
    where: A pharmacist or an optometrist (optician) can help. For any change in sight, book an eye test.
    out_of_hours: This can wait for normal opening hours.

# Things to do and to avoid meanwhile, shown in this order. Flags, levels and conditions name them.
# A step is left out unless its `only_if` is true, and when another step that applies `overrules` it.
steps:
  # A chemical is always rinsed, even from an eye that may be cut.
  - id: rinse_cut_eye
    first_aid: yes
    text: Rinse the eye now, very gently. Pour clean water over it for 20 minutes without touching or pressing it. Ask someone else to call an ambulance while you rinse.
    only_if: may_be_open and (chemical_splash or fumes or abnormal_tears)
    overrules: [unless_worse, rinse_now, rinse_again, never_rinse, rinse_only_for_chemical, rinse_in_case, brush_off_powder]
  - id: brush_off_powder
    first_aid: yes
    text: Brush any dry powder off your face first, so that it does not wash into the eye.
    for_carer: Brush any dry powder off their face first, so that it does not wash into the eye.
    only_if: chemical_kind = cement
  - id: rinse_now
    first_aid: yes
    text: Rinse your eye now, before anything else. Hold it open under cool running tap water for at least 20 minutes. Ask someone else to phone for help while you rinse.
    for_carer: Rinse their eye now, before anything else. Hold it open under cool running tap water for at least 20 minutes. Ask someone else to phone for help while you rinse.
    overrules: [rinse_gently, rinse_in_case, unless_worse]
  - id: rinse_again
    text: Rinse it again even if you already have, and keep rinsing on the way if it still stings.
    only_if: chemical_rinsed
  - id: rinse_only_for_chemical
    text: Do not rinse the eye unless a chemical got in too. If one did, pour clean water over it gently for 20 minutes, without pressing.
    only_if: chemical_splash is unknown
    overrules: [never_rinse, rinse_in_case]
  - id: unsure_stroke
    text: If you may have signs of a stroke, phone your local emergency number now.
    for_carer: If %(patient)s may have signs of a stroke, phone your local emergency number now.
  - id: rinse_in_case
    text: If a chemical may have got in, rinse the eye with tap water for 20 minutes, without pressing on it, and phone for help straight away.
  - id: unsure_cut
    text: If your eye may have been cut or pierced, do not press or rub it, and phone for help straight away.
    for_carer: If their eye may have been cut or pierced, do not let it be pressed or rubbed, and phone for help straight away.
    overrules: [lenses_out, leave_lenses_out, warm_compress, clean_lids, massage_tear_duct]
  - id: shield
    first_aid: yes
    text: Cover the eye with the bottom of a paper cup, resting on the bone around it so that nothing touches the eye.
    overrules: [rinse_now, rinse_again, rinse_gently, cold_cloth, unless_worse, lenses_out, leave_lenses_out, in_case_of_blow, cover_cut]
  # The form can end on a red flag before it has asked about these.
  - id: unless_worse
    text: Call an ambulance instead if you also have a sudden, very bad headache, a headache with a fever, a drooping face, new double vision with dizziness, fainting, or trouble swallowing or breathing.
    for_carer: Call an ambulance instead if %(patient)s also has a sudden, very bad headache, a headache with a fever, a drooping face, new double vision with dizziness, fainting, or trouble swallowing or breathing.
    only_if: >-
      not_a_small_child and (headache is unknown or fever is unknown or facial_droop is unknown
      or ((headache != none or double_vision or nerve_sign or head_injury) and trouble_swallowing is unknown))
  - id: in_case_of_blow
    text: If your eye was hit, do not press on it or take anything out of it. Cover it with the bottom of a paper cup.
    for_carer: If their eye was hit, do not press on it or take anything out of it. Cover it with the bottom of a paper cup.
    only_if: blunt_injury is unknown
  - id: note_time
    text: Note the time that it started, and tell the first person who sees you.
  - id: stay_with_someone
    text: Keep someone with you.
    for_carer: Stay with %(patient)s.
    only_if: adult
  - id: bring_chemical
    text: Bring the bottle or packet, or a photo of its label.
  - id: lenses_out
    text: Take out any contact lenses if they come out easily, and leave them out. Bring them and their case.
    only_if: may_wear_lenses
    overrules: [leave_lenses_out]
  - id: leave_lenses_out
    text: If you wear contact lenses, take them out. Leave them out until your eye has been checked or is back to normal.
    for_carer: If %(patient)s wears contact lenses, take them out. Leave them out until the eye has been checked or is back to normal.
    only_if: >-
      may_wear_lenses and (stroke_signs = no or unknown)
      and ((red_eye != none or unknown) or (eye_pain != none or unknown) or light_hurts or eyelid_pain or discharge
      or lid_swelling or surface_symptom)
  - id: tell_surgeon
    text: Tell them about your eye operation. Phone the team who did it too, but do not wait for them to call back.
    for_carer: Tell the staff about the eye operation. Phone the team who did it too, but do not wait for them to call back.
  - id: tell_maternity
    text: Phone your maternity unit too, and ask whoever sees you to take your blood pressure.
    for_carer: Phone the maternity unit too, and ask for a blood pressure check.
  - id: mention_arteritis
    text: Say "this could be giant cell arteritis". It needs medicine on the same day to protect your sight.
    for_carer: Say "this could be giant cell arteritis". It needs medicine on the same day to protect their sight.
    only_if: >-
      no_other_cause or (jaw_or_scalp_pain and (forehead_rash = no or unknown) and (blunt_injury = no or unknown)
      and (red_eye in (none, blood_patch) or unknown) and (halos = no or unknown))
    overrules: [arteritis_in_case, arteritis_with_lost_sight]
  - id: arteritis_with_lost_sight
    text: If you are over 50 and have a new headache, a sore scalp or jaw pain when you chew, say "this could be giant cell arteritis".
    for_carer: If %(patient)s is over 50 and has a new headache, a sore scalp or jaw pain when chewing, say "this could be giant cell arteritis".
    only_if: >-
      over_50 and (sight_loss or sight_blackout or double_vision) and no_other_cause
      and ((headache != none or unknown) or (jaw_or_scalp_pain = yes or unknown))
    overrules: [arteritis_in_case]
  - id: arteritis_in_case
    text: Tell them if your scalp is sore, your jaw hurts when you chew, or your shoulders are stiff.
    for_carer: Tell the staff if %(patient)s has a sore scalp, jaw pain when chewing, or stiff shoulders.
    only_if: no_other_cause
  - id: ask_before_next_dose
    text: Tell them about your medicine, and ask whether to take the next dose.
    for_carer: Tell the staff about the medicine, and ask whether to give the next dose.
  - id: ask_about_prevention
    text: Phone now, and ask whether you need medicine to prevent HIV or hepatitis.
    for_carer: Phone now, and ask whether %(patient)s needs medicine to prevent HIV or hepatitis.
  - id: bring_medicines
    text: Bring your glasses, your eye drops and a list of your medicines.
    for_carer: Bring their glasses, their eye drops and a list of their medicines.
    only_if: not_a_small_child
  - id: rinse_gently
    first_aid: yes
    text: If it is loose dust or grit, rinse the eye gently with clean water.
    only_if: penetrating_injury = no and blunt_injury = no
  - id: cover_cut
    first_aid: yes
    text: Lay a clean, damp cloth over the cut, without pressing on the eye.
    overrules: [cold_cloth]
  - id: cold_cloth
    first_aid: yes
    text: Rest a cool, damp cloth on the bone around the eye, without pressing on the eye.
    only_if: penetrating_injury = no
  - id: sit_up
    text: Rest sitting up, with your head raised.
    for_carer: Keep %(patient)s sitting up, with their head raised.
    only_if: age >= 1 or unknown
  - id: dim_light
    text: Rest your eyes, and wear sunglasses if light hurts.
    for_carer: Let them rest their eyes, and wear sunglasses if light hurts.
    only_if: not_a_small_child
  - id: protect_open_eye
    text: If the eye will not close, keep it wet with lubricating drops and gently tape it shut for sleep.
    only_if: penetrating_injury = no

  # Self-care. Each must do no harm if the likely cause is the wrong one.
  - id: wipe_babys_eye
    text: Wipe your baby's eye from the nose outwards with cooled boiled water, using fresh cotton wool each time.
    only_if: age < 2 and (discharge or watering or lid_crusting)
    overrules: [bathe_sticky_eye, clean_lids]
  - id: massage_tear_duct
    text: With a clean finger, gently stroke down the side of the nose from the corner of the eye, a few times a day. Stop if it is red or sore there.
    only_if: watering and inner_corner_swelling = no
  - id: bathe_sticky_eye
    text: Wipe the lashes clean with cooled boiled water, using fresh cotton wool for each eye.
    only_if: discharge
  - id: stop_the_spread
    text: Wash your hands often, and do not share towels or pillows.
    for_carer: Wash your hands and theirs often, and do not share towels or pillows.
  - id: warm_compress
    text: Hold a clean, warm flannel on the closed eyelid for 5 to 10 minutes, 3 or 4 times a day. Do not squeeze any lump.
    only_if: age >= 1 or unknown
  - id: clean_lids
    text: Clean along your lashes every day with damp cotton wool, and leave off eye make-up for now.
    for_carer: Clean along their lashes every day with damp cotton wool, and leave off any eye make-up for now.
    only_if: not_a_small_child
  - id: cool_compress
    text: Lay a clean, cool, damp flannel over the closed eyes for a few minutes to soothe them.
    only_if: age >= 1 or unknown
  - id: avoid_allergens
    text: Keep away from whatever sets it off, and wash your face after being outdoors. A pharmacist can suggest allergy drops.
    for_carer: Keep %(patient)s away from whatever sets it off, and wash their face after being outdoors. A pharmacist can suggest allergy drops.
    only_if: age >= 2 or unknown
  - id: lubricate
    text: Use lubricating drops (artificial tears) from a pharmacy. Avoid drops that take away redness.
    only_if: not_a_small_child
  - id: screen_breaks
    text: Take a short break from screens and reading every 20 minutes, and look into the distance.
    for_carer: Have them take a short break from screens and reading every 20 minutes, and look into the distance.
    only_if: not_a_small_child
  - id: sleep_and_caffeine
    text: Get enough sleep, and cut down on coffee, tea and alcohol.
    for_carer: Help them get enough sleep, and cut down on coffee, tea and alcohol.
    only_if: adult
  - id: quiet_rest
    text: Rest somewhere quiet, drink some water, and note when it comes and how long it lasts.
    for_carer: Let them rest somewhere quiet and drink some water. Note when it comes and how long it lasts.
    only_if: not_a_small_child
  - id: let_the_patch_fade
    text: A red patch usually fades by itself in about 2 weeks. Have your blood pressure checked, and keep taking prescribed medicines.
    for_carer: A red patch usually fades by itself in about 2 weeks. Have their blood pressure checked, and keep to prescribed medicines.
    only_if: adult and red_eye = blood_patch
  - id: sun_protection
    text: Wear sunglasses or a hat in sun, wind and dust.
    for_carer: Have them wear sunglasses or a hat in sun, wind and dust.
  - id: leave_lashes
    text: Do not cut lashes that rub, because they grow back sharper. An optometrist can take them out.
    only_if: lashes_rubbing or lid_turned
  - id: eye_test
    text: Have an eye test, and take any glasses with you.
    for_carer: Book an eye test for %(patient)s, and take any glasses along.
  - id: good_light
    text: Use a good lamp for reading and on the stairs.
    only_if: adult
  - id: mind_diabetes
    text: Keep to your diabetes and blood pressure treatment, and go to your eye screening.
    for_carer: Keep to their diabetes and blood pressure treatment, and to their eye screening.
    only_if: systemic has diabetes
  - id: check_each_eye
    text: Check each eye every day by covering the other one and looking at a door frame.
    for_carer: Have them check each eye every day by covering the other one and looking at a door frame.
    only_if: age >= 8 or unknown
  - id: bring_photos
    text: Bring photographs that show it, and older ones to compare.
  - id: be_gentle
    text: Rest your eyes when they are tired, and try not to rub them.
    for_carer: Have them rest their eyes when tired, and try not to rub them.
    only_if: not_a_small_child
  - id: be_gentle_with_child
    text: Keep your child's face and hands clean, and put nothing in the eye unless a doctor or pharmacist advises it.
    only_if: age < 5

  - id: never_rinse
    text: Do not rinse the eye or put anything in it.
    overrules: [rinse_gently, cold_cloth, lenses_out, protect_open_eye]
  - id: never_press
    text: Do not press or rub the eye.
    overrules: [warm_compress, massage_tear_duct, clean_lids]
  - id: leave_object
    text: Do not try to pull or pick anything out.
  - id: no_food
    text: Do not eat or drink until you have been seen.
    for_carer: Do not give %(patient)s anything to eat or drink until they have been seen.
    only_if: age >= 1 or unknown
  - id: no_neutralising
    text: Do not try to cancel out the chemical with anything else.
  - id: no_forcing_lids
    text: Do not force glued eyelids open.
    only_if: chemical_kind = glue
  - id: no_driving
    text: Do not drive.
    for_carer: Do not let %(patient)s drive.
    only_if: adult
    overrules: [careful_driving]
  - id: careful_driving
    text: Do not drive unless you can see clearly.
    for_carer: Do not let %(patient)s drive unless they can see clearly.
    only_if: adult
  - id: no_patch
    text: Do not cover the eye with a patch or sit in the dark.
    overrules: [protect_open_eye, dim_light]
  - id: no_old_drops
    text: Do not use leftover or borrowed eye drops, above all steroid or numbing drops.
  - id: no_stopping_medicine
    text: Do not stop a prescribed medicine without asking the doctor who prescribed it.
  - id: no_nose_blowing
    text: Do not blow your nose.
    for_carer: Do not let them blow their nose.
    only_if: not_a_small_child
  - id: no_aspirin
    text: Do not take aspirin or ibuprofen for the pain. Keep taking medicines that a doctor prescribed.
    for_carer: Do not give aspirin or ibuprofen for the pain. Keep to medicines that a doctor prescribed.
  - id: no_straining
    text: Do not play sport or lift heavy things.
    for_carer: Do not let them play sport or lift heavy things.
    only_if: not_a_small_child
  - id: no_squeezing
    text: Do not squeeze the swelling.
  - id: rash_contact
    text: Do not scratch the rash. Keep away from babies, pregnant women and people with a weak immune system.
    for_carer: Do not let them scratch the rash. Keep them away from babies, pregnant women and people with a weak immune system.
  - id: no_waiting
    text: Do not wait to see if it gets better.

# What should make the patient seek help sooner. Shown for the levels listed, and only if `only_if` is true.
warnings:
  - id: ill_child
    text: Call an ambulance if your child becomes floppy or hard to wake, struggles to breathe, has a fit, or has a rash that does not fade under a glass.
    for_carer: Call an ambulance if %(patient)s becomes floppy or hard to wake, struggles to breathe, has a fit, or has a rash that does not fade under a glass.
    levels: [red, orange, yellow, green]
    only_if: age < 5
  - id: collapse
    text: Call an ambulance if your face suddenly starts to droop, an arm or leg goes weak, your speech slurs, or you become confused or very sleepy.
    for_carer: Call an ambulance if their face suddenly starts to droop, an arm or leg goes weak, their speech slurs, or they become confused or very sleepy.
    levels: [red, orange, yellow, green]
    only_if: not_a_small_child
  - id: child_getting_worse
    text: Get help at once if your child gets a fever, stops feeding or drinking, or will not open the eye, or if it becomes red or swollen.
    for_carer: Get help at once if %(patient)s gets a fever, stops feeding or drinking, or will not open the eye, or if it becomes red or swollen.
    levels: [orange, yellow, green]
    only_if: age < 5
  - id: sight_or_pain
    text: Go to an emergency department at once if your sight suddenly gets worse, the pain becomes strong, or you are sick with a painful eye.
    for_carer: Take %(patient)s to an emergency department at once if their sight suddenly gets worse, the pain becomes strong, or they are sick with a painful eye.
    levels: [orange, yellow, green]
    only_if: not_a_small_child
  - id: curtain
    text: Go to an emergency department at once if a shadow or curtain appears or spreads, or you see a shower of new spots.
    for_carer: Take %(patient)s to an emergency department at once if a shadow or curtain appears or spreads, or they see a shower of new spots.
    levels: [orange, yellow, green]
    only_if: not_a_small_child and (flashes or floaters or field_defect or blunt_injury)
  - id: spreading_swelling
    text: Go to an emergency department at once if the eye bulges, it hurts to move it, or a fever comes with the swelling.
    levels: [orange, yellow, green]
    only_if: lid_swelling or lid_lump or inner_corner_swelling or eyelid_pain
  - id: nerve
    text: Go to an emergency department at once if one pupil gets bigger, a very bad headache starts, or it is hard to breathe or swallow.
    levels: [orange, yellow, green]
    only_if: double_vision or ptosis or squint
  - id: arteritis
    text: Get advice the same day if your scalp becomes sore or your jaw hurts when you chew.
    for_carer: Get advice the same day if their scalp becomes sore or their jaw hurts when they chew.
    levels: [yellow, green]
    only_if: (age >= 50 or unknown) and (headache != none or sight_loss)
  - id: inflammation
    text: Get advice the same day if the eye becomes very red or painful, light starts to hurt, or you see flashes, new spots or double.
    for_carer: Get advice the same day if the eye becomes very red or painful, light starts to hurt, or they see flashes, new spots or double.
    levels: [yellow, green]
    only_if: not_a_small_child
  - id: not_settling
    text: Book a visit if it is getting worse, or is no better after a week.
    levels: [green]
