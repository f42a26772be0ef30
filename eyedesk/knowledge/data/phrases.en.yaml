# How answers are put in English, by patients and in notes. Model-written; not reviewed by clinicians.
# docs/complaints.md explains the notation. In brief, with commas between phrases:
#   a|b  either     a?  optional     blur*  any ending     $eye  a group below     a ~ b  near, in either order
#   a .. b  up to 4 words between     a ... b  up to 10, even past a comma
#   @ lid  said of that site     & $x  with this nearby     ! $x  unless this is beside it

cues:
  small: >-
    a|an|the|my|his|her|their|our|your|its|it|this|that|these|those|some|pts|patients|own|both|either|each|one,
    is|are|was|were|am|be|been|being|has|have|had|having|get|gets|getting|got|gotten|become|becomes|became, becoming,
    feel|feels|felt|feeling|look|looks|looked|looking|seem|seems|seemed|appear|appears|appeared|turned|turns, turning,
    go|goes|went|gone|going|keep|keeps|kept|start|starts|started|starting|began|begun|remain|remains|stay|stays,
    very|really|quite|so|too|extremely|slightly|somewhat|pretty|rather|bit|little|all|also|always|often|sometimes,
    still|now|suddenly|constantly|completely|totally|almost|kinda|sorta|more|much|even|again|usually|badly, severely,
    gradually|slowly|partially|mostly|mainly|especially|really|super|terribly|increasingly|progressively, noticeably,
    accidentally|accidently|acc|directly|straight|recently|lately|occasionally|frequently|actually|literally|will,
    would, left|right|lt|rt|l|r|upper|lower|top|bottom|outer|bilateral|bil|bilat|b/l|entire|whole|same|affected|do|does,
    did, continuously|constantly|randomly|definitely|significantly|considerably|drastically|rapidly, kind|sort of,
    a lot, alot,
    accid|accd,
    iam|hav|hv|totaly|verry|continously|basically|generally|regularly|daily|simply|mildly|highly|heavily, use|uses to
  link: >-
    in|into|inside|on|onto|of|at|to|from|behind|around|under|over|above|below|near|across|within|through|out|along,
    n|with|w
  and: and|+|plus|with|w|nd, as well as, along with
  or: or|nor|neither
  stop: >-
    but|however|although|though|except|yet|whereas|because|cause|cuz|just|only|besides|which|instead, apart from,
    other than, due to, c/o, complains|complaining|complained of, presents|presenting with
  subject: i|im|ive|id|he|she|hes|shes|they|we|it|its|my|his|her|there|theres|pt|patient|now|then|when|after|since, iam
  now: now|today|currently|presently|lately|recently|nowadays, this morning|time|week, these days
  new: new|newly|fresh|sudden|suddenly|now|today, more|extra floaters|flashes|spots
  still: >-
    since|still|again|continues|continued|persists|persisted|persisting|remains|ongoing, to this day,
    till|until now|date,
    is|are|came|come back, which .. now
  verb: >-
    is|are|was|were|has|have|feels|feel|felt|looks|look|seems|seem|gets|get|got|became|becomes|went|goes|turned,
    keeps|started
  refers_back: it|its|they|theyre|the|this|that|which
  # No sentence ends with "my" or "the" either, so a line break after one is only a long line wrapped.
  abbreviation: my|the|into|dr|mr|mrs|ms|lt|rt|l|r|approx|yest|pt|vs|st|y|e|g|b|poss|yr|mo|bilat|bil
  ocular: $eye, $lid, $around, $white, $cornea, $pupil, $inner_corner
  sight: >-
    vision|clarity|visibility|visions|sight|eyesight|eyesite|vis|va|acuity|visual, eye|eyes sight|site|vision,
    visual acuity, my site

  # Words that only look like a finding, or like a part of the body.
  ignore: >-
    eye|eyes
    drop|drops|doctor|doctors|dr|doc|specialist|test|tests|exam|examination|clinic|hospital|glasses|protection|wear,
    eye|eyes makeup|liner|shadow|cream|ointment|wash|patch|mask|contact|care|checkup|surgeon|department|dept|casualty,
    blood pressure|test|tests|work|sugar|sugars|count|thinner|thinners|report|results, red blood cells,
    white blood cells,
    cold sore|sores|compress|compresses|water|weather|air|wind|pack|packs|sweat|sweats|hands|feet|drink|drinks,
    hot flash|flashes|flushes, flash back|backs|drive|photography, camera flash, flash light, shower curtain,
    curtain rod|rail|pole,
    pain killer|killers|relief|reliever|relievers|medication|medications|medicine|meds|pills|tablets|management,
    red wine|meat|flag|flags|reflex|cross|car|shirt|bull|pepper, dry cough|mouth|skin|heaving|wall|weather|air|cleaning,
    acid reflux|reflex,
    folic|uric|amino|fatty|stomach|hyaluronic|valproic|tranexamic|mefenamic|ascorbic|fusidic|lactic acid|acids,
    chemical imbalance, teeth|tooth grinding, grind* teeth, chemical factory|plant|engineer|peel|free,
    artificial|fake tears, tear duct|ducts|film|gland|glands, retinal|retina tear|tears, in tears, light headed,
    heart burn, sun burn, brain fog, foggy head|headed|brain|mind, fuzzy head|headed,
    head|brain feels|is foggy|fuzzy|cloudy, cloudy urine|day|days|weather, fever blister|blisters,
    glandular|scarlet|rheumatic fever, discharged from, discharge from hospital,
    vaginal|nasal|penile|nipple|ear|urethral discharge|drainage, sinus drainage, after discharge, to squint,
    squint|squints a lot, squint|squints to|when|at|alot, squint|squinting eyes to|when,
    weight|hair|hearing|memory|appetite loss, loss of weight|hair|hearing|memory|appetite|balance|smell|taste,
    colour|color of eye|eyes, dark circle|circles, contact with|me|dermatitis, shot|shots of,
    flu|tetanus|steroid|allergy shot|shots, hit or miss, on the other hand, right|left hand side|corner,
    right|left handed, head ct|mri|scan, face wash|cream|mask, back to|of|on|in|up,
    come|comes|came|coming|go|goes|went|get|got back, days|weeks|months|years|year back, keep an eye on, blind date,
    window blind|blinds, double check|checked, burning wood|trash|leaves|brush|rubbish|candle|candles,
    $number|a foot|feet, in|out of sight of, watering plants|garden|lawn|flowers, cut down|back|out, hot tub,
    second hand, stroke of, heat|sun stroke, lid of .. jar|can|bottle|box|container,
    nerf|foam dart|darts|bullet|bullets, instead of red, red eye flight|effect, blind as|test, sore throat,
    pain in the ass|butt, water from tap, eye sight test, eye to eye, eye opener, tv|screen|board and squint|squints,
    face of the, eye|stomach flu, mosquito|bug|insect bite|bites|sting, off and on, stroke risk|patient|survivor|clinic,
    red light|lights|pen|ink, it hit|struck me that, focus|focusing at|on|in work|school|studies|study|class|tasks,
    right now|away, re my|your, software|web|app|java|game developer, vacuum|street|house|office cleaner|cleaners,
    im|am|as cleaner, retinoic|azelaic|boric|lipoic|folinic|bile|omega acid|acids, acid peptic|level|levels|problem,
    alkaline phosphatase, chemical pregnancy|engineering, lime green|juice, plaster cast,
    drink|drinks|drinking|drank|consume .. alcohol, fish|liver|primrose|flaxseed oil, gas problem|trouble|pain,
    eye|lubricating|lubricant gel, in front of computer|screen|pc|laptop|tv,
    i|im|he|she|hes|shes|or is|was|am|look|looks|feel|feels|gets? tired,
    weak eye muscle|muscles,
    squint|squints|squinting ... sun|sunlight|bright|light, squints and|+,
    pterygium|chalazion|cyst|stye|squint|ptosis removed|removal|excised|excision|corrected,
    eyebrow|eyeliner|kohl|eye pencil, needle|needles|knife|pin like|type, asthma|nasal|nose|throat spray,
    taking|take pain|pains to, $drops|tablets|pills|something for pain, shadow of doubt,
    shadow on mri|scan|ct|xray|lung, white discharge .. period|periods|vagina,
    what can|could|may|might|would|will .. cause, cold chills|shivers|feeling,
    doctor|dr|optician|optometrist|nurse|he|she|they put|used .. dye,
    get|gets|got up

  # Clinical words for which there is no question. They are listed for a person to read.
  clinical: >-
    irritat*, discomfort, uncomfortable, conjunctivitis, keratitis, blepharitis, scleritis, episcleritis, neuritis,
    cellulitis, endophthalmitis, retinitis, papill*, keratoconus, astigmat*, amblyopia, presbyopia, infection*,
    infected, inflam*, ulcer*, bruis*, black eye|eyes, ecchymos*, contusion*, hematoma|haematoma, lacerat*, fracture*,
    injur*, trauma*, wound*, bleed*, hemorrhag*|haemorrhag*, migraine*, aura, seizure*, tumor|tumors|tumour|tumours,
    aneurysm, stroke, tia, multiple sclerosis, myasthenia, meningitis, palsy, paralys*, numb|numbness, weakness, tingl*,
    visual snow, after image|images, afterimage*, heaviness, heavy eye|eyes|eyelids, blinking, jaundice*,
    yellow|yellowish ~ $eye|$white, dark circle|circles, rash|rashes, blister*, shingles, retina|retinal, optic nerve,
    macula|macular, overdose, poison*, allergic reaction, anaphyla*, antibiotic*,
    latanoprost|timolol|chloramphenicol|tobramycin|ofloxacin|moxifloxacin|erythromycin|acyclovir|aciclovir,
    atropine|isotretinoin|accutane, amiodarone|tamoxifen|sildenafil|viagra, $pain, $swollen, $lump, pressure,
    $sight change|changes|problem|problems|disturbance|disturbances,
    $harsh, speech|slur*|stutter*|clumsy|clumsiness|collapse*|sleepy|cva|gcs, iop|iops|ph $number,
    schirmer*

  denial: >-
    no|not|never|without|w/o|nil|non|neither|dont|doesnt|didnt|isnt|arent|wasnt|werent|hasnt|havent|hadnt|aint, zero,
    absence of, free of|from, cant|cannot|couldnt see|find|feel any|a
  list_denial: denies|denied|deny|denying, negative|neg|-ve for, no signs|symptoms|history|hx|complaints|complaint of
  denial_after: no|none|nil|absent|negative|neg|denied|-ve, not present|noted|seen, not now|anymore, not there
  not_denial: >-
    not
    only|just|sure|certain|helping|helped|help|improving|improved|better|relieved|stop|stopping|stopped|much|very|too|so|as|that|always|constant|normal|bad|severe|even|because,
    no better|relief|improvement|idea|matter|doubt|longer|more|reason|use|luck|avail|one|worse,
    no? change|difference in|to|with $pain|$swollen|redness,
    never|doesnt|didnt|dont|hasnt|havent|isnt stop*|help*|go|goes|gone|went|improv*|ease*|clear|know,
    without warning|reason|relief, never|not|havent|hasnt .. such, never|not|havent|hasnt ... like this|that|it,
    never|not|havent|hasnt ... this bad|much|severe|painful|red, never|not|havent|hasnt ... before|until|till, why not,
    or not, if not, not|never|cant|cannot .. without, cant|cannot|wouldnt say .. no|not|never,
    no day|time|moment .. without,
    not|never|doesnt|didnt|isnt .. clear|cleared|cure|cured|subsid*|reduc*|relie*|go|gone|rid,
    no change|effect|result|response in|on|to,
    not|cant|cannot see any thing
  carries: >-
    any|other|real|actual|obvious|significant|major|recent|new|known|associated|further|apparent|visible,
    noticeable|frank|excess|excessive|unusual,
    sign|signs|symptom|symptoms|history|hx|evidence|episodes|complaints|kind|sort|type|sense|sensation|ocular|such,
    as|like|ever|there,
    notice|noticed|noticing|experience|experienced|experiencing|see|seen|seeing|saw|suffer|suffering|suffered,
    report|reports|reported|noted,
    cause|causes|causing|caused|accompanied|by|take|takes|taking|use|uses|using|wear|wears|if|whether|i|im|problem,
    problems|issue|issues|trouble,
    complain|complains|complaining|complained|mention|face|facing|faced|find|found|show|shows|showing|earlier|physical|specific|particular|give|gives|involve|associate,
    act|acts|acting
  qualifier: >-
    until|till|before|initially|when|whenever|while|unless|except|earlier|previously|yesterday|usually|normally,
    sometimes|then|once|after|always, at first|rest|night|times, at the time|start, last night|week|month|year,
    with glasses|contacts|lenses, most of, used to,
    $pause|but|and now
  doubt: >-
    not|unsure|uncertain sure|certain? if|whether|about|of, unsure|uncertain if|whether|about|of,
    dont|doesnt|not|cant|cannot know|tell|say|remember|recall if|whether, dont|doesnt|not think|believe,
    unclear|unknown if|whether
  fear: >-
    what if, in case, risk|risks|chance|chances|danger of, to prevent|avoid, prevent|preventing, watch|look out for,
    watch for, will|would|could|can|might|may i|he|she|it|this|that ever? go|lose|cause|lead|make|result|damage|develop,
    am i going, lead|leads to,
    afraid|scared|terrified|fear|fears|frightened|paranoid of .. going|losing|getting|becoming|blindness|having,
    afraid|scared|terrified|fear|worried|worry|concerned|frightened|nervous .. will|ill|might|may|could|would|gonna,
    afraid|scared|terrified|fear|worried|worry|concerned about|that? i|im|he|she? going,
    dont|not want to,
    if i|he|she|you|we|there ever? develop|develops|experience|experiences|notice|notices|had|were|get|gets|got,
    return|come|call|told|advised|said|warned .. if, warned about|of, read|heard that|about|online,
    side effects include|includes|are|like, can|could|may|might|does|will .. cause, side effects such as,
    are there .. side effects, will|would|could|can they|these|those .. cause|lead|turn|make, or cause,
    cause|causes|causing blindness, go|become blind $pause,
    symptoms|signs .. look|watch out? for, look|watch out? for $pause like,
    say|says|said|told .. will|would|might|could|may go|lose|become|get,
    will|would my|his|her $sight|$ocular be|get|become|go|turn,
    what are|is symptoms|signs|causes of, does|can|will|would it|this|that affect|effect, ruled out
  suspicion: >-
    could|can|might|may it|this|that|i|he|she be|have, is it|this|that, do|does i|he|she have, could|might|may be|have,
    maybe, possibly, possible,
    worried|worry|worrying|afraid|scared|fear|fears|concerned|wonder|wondering|suspect|suspects|suspected,
    suspicious|query|think|thinks|thought, r/o, rule|ruled|ruling out,
    test|tests|tested|check|checked|screened|screening|testing for, sign|signs|symptom|symptoms of, related to,
    family history|hx of, fh|fhx,
    considering|planning|scheduled|booked|awaiting|recommended|suggested|advised|need|needs|want|wants,
    waiting|due|going for, should|can i|he|she|we, going to have|get, candidate for, eligible for
  past: >-
    used to, in the past, previous|previously|prior|past,
    old $ocular? injury|injuries|trauma|scar|scars|wound|burn|stroke|cva|fracture|palsy|stye, history|hx|h/o|pmh|pmhx|poh|pohx of?,
    as a child|kid|teenager|teen|baby|boy|girl, when i|he|she was young|younger|little|child|kid|small, in childhood,
    no longer|more, had .. $number|a? years|year|yrs ago|back, $number|a? years|year|yrs ago|back .. had,
    last year .. had, had .. last year, had .. last month|summer|winter|spring|fall|autumn,
    last summer|winter|spring|autumn,
    had ... in $number $pause
  not_past: >-
    $unit history|hx|h/o of?, past $number? $unit, previous|prior day|night|evening|week|morning, prior to,
    $unit|$fraction old|prior, $fraction history|hx, half past, used to be, get|got|getting used to,
    no longer .. see|read|open|focus|close|drive|move, can no longer, past to, medical|eye|ocular history,
    no|nil pmh|pmhx|poh|pohx,
    history|hx|h/o of? ..
    $chemical|$fast_work|$hit|$splash|$pointed|$firework|$debris|trauma|injury|fall|foreign|fb|welding,
    history|hx|h/o of? sudden|recent|acute|new, for past, from|since past,
    like|as|than|way i|he|she|it|they used to,
    old glasses|specs|spectacles|prescription|lenses|contacts|drops|age|house,
    previous|prior doctor|glasses|prescription
  self: i|im|ive|id|me|myself|mine, my $body, iam
  not_self: >-
    i|im|ive|we also|just|first?
    notice*|think|thought|wonder*|saw|took|gave|brought|called|tried|applied|put|found|want|wanted|would|need|hope|know|read|worry|guess|believe|writing|asking|asked|looked|checked|washed|rinsed|cleaned|should|observed|rushed|tell|told|hear|heard,
    i dont|cant|can know|tell|afford|get|want|think|understand,
    i|im|ive worried|concerned|scared|afraid|giving|using|been,
    told|tells|tell|telling|asked|help|showed|advise|let|to|for|worries|worrying me, should|can|do|could|shall i,
    my question|concern|doctor|gp|worry|query|pediatrician|optician|name|fault, i see .. his|her,
    i|im can? see|seeing .. $red|$swollen|$lump|discharge|pus|white|blood|yellow,
    i|im|ive clean*|wip*|wash*|use|used|apply*|fear|suspect|try|trying|give|given|taken,
    i feel that|so|sick .. he|she|his|her|worry
  relative: >-
    my|our little|baby|eldest|youngest|oldest|elderly|older|younger|elder|teenage|newborn|infant|twin|best? $aged?
    baby|little? $kin,
    my|our $aged, i have a|an $aged? baby? son|daughter|baby|child|boy|girl
  bystander: >-
    his|her?
    mother|father|mum|mom|dad|sister|brother|husband|wife|boyfriend|girlfriend|parents|grandmother|grandfather|partner|friend|aunt|uncle
    has|had|have|suffers|suffered|wears, parents are|were,
    my|our dog|cat has|had|is
  kin: >-
    $male_kin, $female_kin,
    child|childs|kid|kids|children|baby|babys|toddler|toddlers|infant|newborn|partner|friend|friends|cousin,
    parents|neighbour|neighbor|colleague|coworker|roommate|grandchild
  third: he|she|hes|shes|him, his|her|their $body, $hit|$poke|$scratch her
  left: left|lt|l $ocular|$sight, le|os, left|lt one|side|sided, on|in the left, $eye left|lt|l $pause
  right: right|rt|r $ocular|$sight, re|od, right|rt one|side|sided, on|in the right, $eye right|rt|r $pause
  both: >-
    both $ocular, eyes|eyelids|lids|eyeballs, bilateral*|bilat|bil|b/l|ou, each|either eye, both sides, in both,
    left|l|lt and|+ right|r|rt $ocular?, right|r|rt and|+ left|l|lt $ocular?
  one: one|1 of? $ocular, unilateral*
  other_eye: other|good|fellow|better eye
  duration: >-
    for|x|since|from|over|about|past|last|almost|nearly|around $about? past|last? $length,
    $length ago|back|earlier|now|history|hx|h/o|duration|prior|pta, $length of, $brief ago|back|earlier|pta|prior,
    for|in|over past|last $brief, since $brief, $time, for|x|since|past $fraction, $fraction ago|hx|history|h/o,
    $days_shorthand, for|since $plural, been $about? $length, $length $pause, $pause $length,
    $length after
  not_duration: >-
    last|lasts|lasting|lasted for|about|around $about? $length|$brief, lasts|lasting|lasted $about? $length|$brief,
    every|each|per|within|next|in $about? $length|$brief,
    $length|times|once|twice a|per|every|each day|week|month|night, $length old|pregnant, appointment|appt .. $time,
    for $length at a time, age|aged $length, im|am|is $number years|yrs,
    after $length of
  onset: >-
    start*|began|begun|begin|onset|since|happen*|going|ongoing|noticed|occur*|lasted|developed|woke|this,
    like this|that, been there, had it|them|these
  plural: minutes|hours|days|weeks|months|years|yrs|ages|decades
  change: >-
    sudden|suddenly|abruptly|increased|appeared|woke|worst|shower, much|lot|far|way worse|more,
    went|gone|turned black|dark|blank|blind, since|at $number am|pm|oclock, all at once
  accident: >-
    $flew|$splash|go|put|poured|instilled|applied|dropped|thrown|threw|came|ran|rubbed|stuck|lodged .. in|into|inside|onto
    $eye,
    $hit|$poke|$splash|touched|caught|entered|contacted|shot|flicked|whipped .. $eye, $eye $hit|$poke|$splash,
    put|got .. on $eye, $splash|thrown|threw .. in|into|on|at $face, $eye|$ocular exposure|exposed,
    exposure|exposed .. $eye,
    got|gotten .. in|into $eye, injur*|inj .. $eye, $eye injured
  cause: >-
    $chemical, $debris, $something, $pointed, $firework, $fast_work, $scratcher, $blunt, $hot, $body_fluid, $contacts,
    water|fb|foreign, fell|fall|tripped ... $hit, punch*|kicked|elbowed|kneed|headbutt*
  definite: this|these|those|the|my|his|her, this|my eye

numbers:
  0.5: half a|an
  1: one, a|an
  2: two, a? couple of?
  3: three, a? few, some
  4: four, several
  5: five, many
  6: six
  7: seven
  8: eight
  9: nine
  10: ten
  11: eleven
  12: twelve
  14: fourteen
  15: fifteen
  18: eighteen
  20: twenty
  30: thirty
  40: forty
  50: fifty
  60: sixty
  70: seventy
  80: eighty
  90: ninety

# In days.
units:
  0.00001: second|seconds|sec|secs
  0.0007: minute|minutes|min|mins
  0.041667: hour|hours|hr|hrs|h
  1: day|days|d|dy|dys|night|nights
  7: week|weeks|wk|wks|weak|weaks
  14: fortnight
  30.417: month|months|mo|mos|mth|mths|mnth|mnths|mom|mof|moth|mounth|mounths
  365: year|years|yr|yrs|y|yo|y/o|yom|yof|ym|yf|ages|decades

# In days ago.
times:
  0.02: just now|happened, moments ago
  0.3: >-
    today|tonight|overnight, this morning|afternoon|evening|am|pm, since morning|waking|lunch|breakfast,
    last night|nite|evening
  1: yesterday|yest|ytd
  2: day before yesterday
  4: since|on|last monday|tuesday|wednesday|thursday|friday|saturday|sunday|weekend, this week, other day, over weekend
  7: last|past week
  30: last|past month
  365: >-
    last|past year, since birth|childhood|young|infancy, from birth|childhood, all life, born with, long time|standing,
    longstanding|chronic|lifelong|congenital, since i|he|she born|child|kid|young|little|baby, since age

# Spellings that are mistaken for one another, replaced in this order before words are compared.
same_sound: {ph: f, ight: ite, ck: k, ea: ee, ll: l, rr: r, ss: s, tt: t, zz: z, ff: f, pp: p, mm: m, nn: n, z: s}

sites:
  inner_corner: >-
    inner|inside|medial|nasal corner|canthus of? $eye?, tear duct|ducts|sac, lacrimal sac, between $eye and|+ nose,
    between nose and|+ $eye, corner of? $eye near|by|next|beside|close|closest to? nose
  white: >-
    white|whites of|in $kin? $eye, white part|parts|area|portion|bit of|in? $eye?,
    sclera*|conjunctiva|conjunctival|conjunctivae|conj, eye white|whites, the whites, the white $pause|and|is|has|looks|went,
    white of|in left|right|one|both, white ball|side|layer|region|surface of|in $eye
  cornea: >-
    cornea|corneas|corneal|iris, colored|coloured|color|colour|black|brown|blue|dark part|portion|area of|in $eye,
    front of $eye, colored|coloured part,
    black ball|circle of|in $eye, eye? black ball|part|portion
  pupil: pupil|pupils, black centre|center|circle of $eye
  lid: >-
    eyelid|eyelids|lid|lids|eyelash|eyelashes|lash|lashes|waterline|rul|lul|rll|lll,
    eye|eyes lid|lids|lash|lashes|led|lead, lid|lids of $eye, eyelid|eyelids of $eye,
    skin|edge|edges|rim|margin|margins|inside|corner of eyelid|eyelids|lid|lids, lash|water line,
    stye|sty|styes|chalazion
  around: >-
    around|round|under|underneath|beneath|below|above|beside|near $eye, next to $eye,
    periorbital|periocular|orbit|orbital|undereye, peri orbital, under skin of $eye,
    eye socket|sockets|area|region|bone, eyebrow|eyebrows|brow, eye brow|brows, skin around|under|near|below $eye,
    skin around|under|below it|them
  eye: >-
    eye|eyes|eyeball|eyeballs|globe|re|le|od|os|ou|ocular|eys, eye|eyes ball|balls,
    back|corner|corners|side of eye|eyes
  temple: temple|temples|scalp|temporal
  forehead: forehead, fore head
  head: head|skull|headache|headaches|migraine|migraines, back|side|top|front of head
  jaw: jaw|jaws
  face: face|facial|cheek|cheeks|cheekbone, side|half of face
  neck: neck, back|side of neck
  limb: >-
    arm|arms|leg|legs|hand|hands|foot|feet|finger|fingers|limb|limbs|toes|extremity|extremities|fingertips,
    lue|rue|lle|rle,
    side|half of body, left|right|one side|sided $pause,
    upper|lower and|+ upper|lower limb|limbs|extremity|extremities
  elsewhere: >-
    chest|stomach|abdomen|abdominal|belly|tummy|back|shoulder|shoulders|knee|knees|hip|hips|joint|joints|muscle,
    muscles|ankle|ankles|wrist|elbow,
    ear|ears|throat|nose|nostril|nostrils|nasal|sinus|sinuses|mouth|lip|lips|tongue|tooth|teeth|gum|gums|dental,
    chin|skin|body|spine|pelvic|groin,
    gland|glands|node|nodes|tonsils|breast|breasts|kidney|liver|lung|lungs|heart|brain|urine|urination|urinating,
    stool|period|periods|penis|vagina|thigh|rib|ribs|hair,
    retina|retinal|macula|macular|disc|discs|nerve|nerves|artery|thyroid,
    elbows|wrists|thighs|calf|calves|heel|heels|toe|thumb|armpit|armpits|buttock|buttocks|waist|torso|bones|bladder,
    bowel|bowels|uterus|ovary|ovaries|ovarian|testicle|testicles|scrotum|genital|genitals|anus|rectum|vaginal|urinary|pee|peeing,
    intestine|gallbladder|colon|gastric|palms|soles|nipple|nipples|forearm|shin|earlobe|bodyache|molar|cervical|lumbar

words:
  about: about|around|approx|approximately|almost|nearly|over|roughly|like|maybe, more than, at least
  length: >-
    $number to|or? $number?
    hour|hours|hr|hrs|h|day|days|d|week|weeks|wk|wks|fortnight|month|months|mo|mos|mth|mths|mnths|year|years|yr|yrs|weaks|nights,
    $number and half day|days|week|weeks|month|months|year|years
  brief: $number to|or? $number? minute|minutes|min|mins|second|seconds|secs
  days_shorthand: >-
    1/7|2/7|3/7|4/7|5/7|6/7|7/7|8/7|9/7|10/7|12/7|14/7|1/52|2/52|3/52|4/52|5/52|6/52|7/52|8/52|10/52|12/52,
    1/12|2/12|3/12|4/12|5/12|7/12|8/12|9/12|10/12|18/12|1/24|2/24|3/24|4/24|5/24|8/24|12/24
  out_of_ten: 0/10|1/10|2/10|3/10|4/10|5/10|6/10|7/10|8/10|9/10|10/10
  high_temperature: >-
    38|38.1|38.2|38.3|38.4|38.5|38.6|38.7|38.8|38.9|39|39.1|39.2|39.3|39.4|39.5|40|100.4|100.5|101|102|103|104,
    100.6|100.8|101.2|101.3|101.4|101.5|101.6|101.8|102.2|102.4|102.5|102.6|102.8|103.5
  snellen: >-
    6/4|6/5|6/6|6/7.5|6/9|6/15|6/18|6/30|6/36|6/48|6/60|3/60|2/60|1/60,
    20/15|20/20|20/25|20/30|20/40|20/50|20/60|20/70|20/80|20/100|20/200|20/400
  aged: >-
    $number and? half? year|years|yr|yrs|y|month|months|mo|mth|mths|week|weeks|wk|wks|day|days old,
    $number yo|y/o|yom|yof|ym|yf|yro, $number y o, $fraction old, $number years|yrs of age
  man: male|man|boy|gentleman|guy|gent
  woman: female|woman|girl|lady
  male_kin: >-
    son|sons|boy|husband|husbands|father|fathers|dad|dads|brother|brothers|boyfriend|boyfriends|grandson,
    grandfather|grandpa|grandad|uncle|nephew|hubby|fiance
  female_kin: >-
    daughter|daughters|girl|wife|wifes|mother|mothers|mum|mums|mom|moms|sister|sisters|girlfriend|girlfriends,
    granddaughter|grandmother|grandma|granny|aunt|niece|fiancee
  severe: >-
    severe*|terrible|excruciating|unbearable|intense|extreme*|horrible|awful|agonising|agonizing|worst|horrendous,
    splitting|massive|tremendous|blinding|debilitating|intolerable, very|really|so bad|strong, bad
  pain: >-
    pain|pains|painful|painfull|paining|pained|pn|hurt|hurts|hurting|ache|aches|aching|achy|ached|achey|sore,
    soreness|soar|throb*|agony|eyepain|pian|hurted
  tender: tender|tenderness
  swollen: >-
    swell|swells|swelling|swellings|swelled|swollen|swoll*|swll|puffy|puffiness|puffed|edema|oedema|edematous,
    oedematous|swole|swolen|swelt|bloated, puff|puffs up,
    ballooned|ballooning
  red: >-
    red|redness|reddish|redish|reddened|redder|reddening|reddness|pink|pinkish|pinkness|erythema|hyperemia,
    hyperaemia|injected|inflamed,
    redden|reddens|erythematous
  lump: >-
    lump*|bump|bumps|cyst|cysts|nodule*|pimple*|boil|boils|growth|growths|mass|knot|wart|zit|whitehead|bubble,
    abscess|papule, skin tag, raised area|part|patch|spot|bit, hard|small|little|tiny ball|balls, pea size|sized,
    blob of skin, polyp|tumor|tumour|milia|granuloma
  spot: >-
    spot|spots|dot|dots|mark|marks|patch|patches|speck|specks|fleck|freckle|mole|blotch|blotches|stain,
    discoloration|discolouration
  dark: dark|black|grey|gray|blank|darkened|brown
  light: >-
    light|lights|sunlight|sun|daylight|brightness|sunshine|lighting|headlights,
    bright places|place|rooms|room|screens|screen|things|colours|colors|days|day,
    tubelight|tubelights|sunrays|fluorescents
  cannot: >-
    cant|cannot|couldnt|unable|inability|wont, can|could not|barely|hardly, not able, no longer,
    hard|harder|difficult|impossible,
    trouble|troubles|difficulty|difficulties|problem|problems|issues|struggle|struggles|struggling in|with?, hard time,
    no way,
    nt|nit able, cnt|canot,
    hard|difficult|impossible for me|him|her
  poor: >-
    poor|poorer|bad|worse|weak|weaker|weakened|weakening|weakness|low|dim|dimmer|dimmed|dimming|dull|reduc*,
    decreas*|diminish*|impair*|deteriorat*|declin*,
    worsen*|failing|fading|faded|drop|dropped|dropping|loss|lost|lose|loses|losing|loosing|loose|less|dark|darker,
    darken*|unclear|terrible|horrible|down|affected|damaged,
    lessen*|weakest|compromised|worsened|blackout|blackouts|disturbed|defective,
    regress*|blackness|darkness|lessened|weakend|worst|poorly|limited|degrad*|degenerated,
    nil|lacking|slipping|waning|dwindl*
  misty: >-
    cloudy|clouded|clouding|cloudiness|foggy|fog|fogginess|hazy|haze|haziness|misty|mist|fuzzy|fuzziness|smoky,
    milky|filmy|bleary|blared|smeary,
    burry|bleared|smokey|mistiness|murky|muzzy
  fine: fine|normal|ok|okay|good|clear|perfect|unaffected|unchanged|intact|preserved|alright|excellent
  seeing: see|sees|seeing|saw|seen, $sight, view, visual field, in front of $eye|me
  as_if: >-
    feel|feels|feeling|felt|sensation|seems .. like|if|though, as if|though, sensation|sens, feeling of|that,
    feels|feel there|theres|something, like there|theres|something|sand
  contacts: >-
    contacts|cls|cl|scl|rgp, contact|contac lens|lenses|lense|lences,
    my|his|her|soft|daily|monthly|colored|coloured lenses, my|his|her|wearing|a contact,
    pair|set of lenses, wear|wears|wearing|wore|use|using lens|lenses|lense,
    colored|coloured|cosmetic|color|colour lens|lenses
  surgery: surgery|surgeries|operation|operations|op|operated|procedure|sx|surg|repair|repaired
  drops: drop|drops|ointment|eyedrop|eyedrops|injection|injections|medicine|medication

  hit: >-
    hit|hits|hitting|struck|strike|strikes|striking|punch*|kick|kicked|elbowed|kneed|headbutt*|whack*|smack*|slap*,
    bang|banged|banging|bumped|bumping|knocked,
    bashed|slammed|smashed|blow|butted|assault*|collided|collision|impact*|snapped|thumped|clipped
  poke: poke|poked|pokes|poking|poken|jab|jabbed|jabbing|prodded|gouged
  scratch: >-
    scratch|scratched|scratches|scrape|scraped|grazed|clawed|abrasion|abrasions|abras|abr|abraded,
    scracthed|scrached|scatched|scratced|nicked
  enter: >-
    got|get|gets|gotten|getting|went|go|goes|gone|going|flew|fly|flies|flying|flown|fell|fall|falls|fallen|falling,
    blew|blown|blow|blowing,
    landed|dropped|stuck|lodged|embedded|shot|thrown|threw|flicked|popped|came|trapped|caught|kicked|bounced,
    entered|enter|sprayed
  flew: went|flew|fly|flown|fell|fall|fallen|blew|blown|landed|land|entered|shot|got|gotten
  bruise: bruis*|ecchymos*|hematoma|haematoma|contus*
  machine: >-
    lathe|strimmer|strimming|mower|mowing|lawnmower|chainsaw|drill|drilling|sander|trimmer|weedeater|weedwacker,
    pliers|hammer, weed eater|whacker|wacker|eating|whacking, circular|table|power|chain|chop saw, wire wheel|brush,
    sawing|jigsaw|bandsaw|router|nailer|jackhammer|chipper|shredder|brushcutter|whipper|dremel|axe|hatchet|mallet|sledgehammer|milling,
    hedge cutter, power tool|tools,
    chopping|splitting wood|logs|firewood, cut off wheel|saw,
    pulling|prying|pounding|driving|hitting nail|nails|staple|staples
  unharmed: $fine, important|precious, test|tests|tested|check|checked|exam|20/20|6/6|better|improved|improving|same|great|stable|restored|double|doubled
  debris: >-
    dust|sand|grit|dirt|debris|debri|sawdust|glitter|ash|ashes|soot|rust|gravel|soil|mud|mulch|grass|straw, hay dust|seed|seeds|stalk, of|some hay,
    insect|bug|gnat|mosquito|particle|particles,
    splinter|splinters|shaving|shavings|sliver|chip|chips|fragment|fragments|flake|fleck|shard|shards|piece|pieces,
    metal|steel|wood|glass|plastic|fiberglass|fibreglass,
    insulation|drywall|sheetrock|ember|embers|spark|sparks|cinder|seed|bark|material|object|powder|stone|rock,
    pebble|slag|paper|eyelash|substance|crumb|crumbs|fiber|fibre|lint|pollen|shell|sawdust, a|of hair,
    crud|cinders|chaff|husk|filings|swarf|splint|granule|granules|confetti
  something: something|somthing|anything|smth|stuff, some thing
  scratcher: >-
    twig|twigs|branch|branches|leaf|leaves|bush|plant|fingernail|fingernails|claw|paw|paper|cardboard|brush|wand, tag,
    finger nail
  pointed: >-
    knife|knives|scissors|scissor|wire|wires|needle|dart|arrow|screwdriver|blade|fork|hook|fishhook|thorn|staple,
    screw|spike|skewer|shrapnel|bullet|pellet|pellets|bb|bbs|awl, drill bit, a|metal|steel|rusty nail,
    broken|shattered glass|bottle, shard|shards, air gun|rifle, airgun, nail|staple gun,
    sharp object|metal|piece|stick|edge,
    pencil|spear|javelin|sword|razor|machete|tweezers|toothpick|syringe|barb|spoke|antenna|corkscrew|pitchfork|crossbow|slingshot,
    catapult|birdshot|buckshot|boxcutter|cactus|quill|beak|rebar|hanger, box cutter, safety|sewing|drawing pin,
    pruning|garden shears,
    bristle|tack|blowdart|harpoon,
    compass|dagger|spearhead|nailgun,
    lure, pen|pencil tip|point|nib|lead
  metal: metal|metals|metallic|steel|iron|aluminum|aluminium|pipe|bolt|rebar|nail|nails|concrete|stone|tile|brick|rock
  fast_work: >-
    grinding|grinder|hammering|hammered|chisel*|sandblast*, shot blasting, nail gun,
    cutting|drilling|sawing|chipping|machining|drilled .. $metal, striking|hitting $metal with, metal on metal,
    high speed|velocity .. $debris,
    grind|grinded|jackhammer*|riveting, striking|hitting|struck|pounding|banging ... hammer|mallet|sledgehammer,
    high velocity|speed inj|injury|impact,
    breaking|crushing|smashing|chipping stone|stones|rock|rocks|concrete|tiles|bricks
  firework: >-
    firework*|firecracker*|rocket|rockets|mortar|banger, m 80, roman candle|candles, fire work|works|cracker|crackers,
    smoke bomb, cracker|crackers,
    skyrocket*, cherry|sparkler bomb
  blast: >-
    explod*|explosion*|blast|detonat*|backfired, blew|blow|blown|blows up|upon, went off,
    combusted,
    explosed|explosive, blew apart,
    go|goes|going|gone off in|into|near|next|directly|close
  splash: >-
    splash*|spray|sprayed|sprays|spraying|squirt*|splatter*|spatter*|spill*|spilt|spurt*|drip|dripped|sprinkled,
    leaked|poured|splashback|sloshed|spewed|misted|oversprayed, spat|spit back|up, back splash
  corrosive: >-
    bleach|clorox|acid|alkali|alkaline|ammonia|lye|caustic|drano|peroxide|hydroxide|hypochlorite|degreaser,
    descaler|corrosive, oven|drain|toilet bowl? cleaner|unblocker,
    laundry|detergent|tide|dishwasher|washing|soap pod|pods|capsule|capsules|tablet, battery acid|fluid,
    pool shock|chemical|chemicals, chlorine tablet|tablets|powder|granules, muriatic|sulfuric|sulphuric|hydrochloric,
    easy off, drain opener|unblocker, dishwasher tablets|powder|liquid|detergent, battery leak*, washing soda|powder,
    caustic soda,
    naoh|koh|domestos|harpic|jik|cillit|viakal|clr|limeaway|lyes|potash|hydrofluoric|nitric|phosphoric|ammonium|anhydrous,
    mr muscle, liquid plumr|plumber, lime away, oven|grill|wheel|brick|patio spray|cleaner,
    limescale|rust|mould|mold|mildew remover
  cement: >-
    cement|lime|plaster|quicklime|grout|whitewash|chuna, wet concrete|mortar,
    plastering|screed|stucco|thinset|limewash|choona|chunna|spackle, joint compound,
    white wash
  glue: glue|glu|superglue|adhesive|epoxy|resin|fevikwik, feviquick|fevicol|loctite|araldite|cyanoacrylate|dermabond
  soap: >-
    cleanser|soap|shampoo|conditioner|makeup|mascara|sunscreen|lotion|toothpaste|moisturizer|moisturiser,
    face|body wash, make up, sun cream|screen
  harsh: >-
    $corrosive,
    chemical|chemicals|chem|solvent|thinner|acetone|turpentine|gasoline|petrol|diesel|kerosene|antifreeze|coolant,
    pesticide|insecticide|herbicide|disinfectant,
    detergent|sanitizer|sanitiser|lysol|windex|dettol|mace|formalin|formaldehyde|superglue|stripper|phenyl,
    weed killer, weedkiller, pepper|bug|oc spray, tear gas,
    cleaning|brake|hydraulic|dishwasher|lighter|washer|transmission
    fluid|solution|product|products|agent|liquid|spray|supplies,
    cleaner|cleaners, super|nail|crazy|krazy glue, glow stick,
    febreze|raid|ajax|comet|fabuloso|pinesol|purell|bleech|lysol|tilex|kaboom|roundup|primer|sealant|lacquer,
    cidex|peracetic|freon|propane|mothball|mothballs, pine sol, air freshener, rubbing alcohol,
    nail polish remover,
    etoh|methanol|toluene|xylene|benzene|softener|fungicide|rodenticide|phenol|creosote|bitumen|teargas|detergents,
    solvents|disinfectants|pesticides|deicer, white spirit, lighter fuel, engine|motor oil, hair relaxer|remover|bleach,
    zoflora|cif|jeyes|savlon|lizol|izal|dettox|persil|oxiclean|oxyclean|borax|swiffer|lenor|simplegreen,
    glyphosate|paraquat|malathion|permethrin|deet|baygon|mortein|odomos|organophosphate|bugspray|flyspray,
    isopropyl|ethanol|methylated|meths|naphtha|turps|glutaraldehyde|reagent|refrigerant|hardener|accelerant,
    polyurethane|unleaded|sanitizing|sanitising|disinfecting|degreasing|dishsoap|extinguisher,
    wd 40, cs|pava|bear|wasp|fly|ant|roach|mosquito|insect|flea|bathroom|kitchen|antibacterial spray|gas|killer|liquid,
    mineral|surgical spirit|spirits, washing up liquid, dish|laundry|washing soap|liquid, rinse aid, simple green,
    goo gone, clear care, fairy liquid, expanding|spray foam,
    steering|radiator|cutting|embalming|developing|wiper fluid, perm|perming|developer solution|lotion,
    wart|corn|callus remover, hair removal cream, essential|clove|peppermint|eucalyptus oil, silver nitrate,
    sheep dip, vape|e juice|liquid,
    delimer|screenwash|rustoleum
  chemical: >-
    $harsh, $cement, $glue, $soap,
    chlorine|paint|varnish|perfume|cologne|deodorant|hairspray|aerosol|dye|alcohol|spirit|fuel|gas|oil|polish,
    remover|freshener|repellent|fertilizer|fertiliser,
    vinegar|chili|chilli|sap|venom|spray|antiseptic|betadine|iodine|chlorhexidine|vape, ear drops, hair color|colour,
    dyeing|henna|cream|gel|balm|vicks|vaporub|serum|retinol|minoxidil|pod|pods|pepper|lemon|menthol|camphor,
    eucalyptus|incense|toner|foam|tar|stain|wax|mouthwash|listerine|aftershave, icy hot,
    bengay|biofreeze|volini|moov|iodex|voltaren|capsaicin|liniment|nair|veet|tretinoin|benzoyl|salicylic|antifungal|clotrimazole,
    chemo|chemotherapy|caulk|silicone|grease|poison|euphorbia|milkweed|latex|jalapeno|jalapenos|habanero|chillies|chilies,
    mousse|relaxer|exfoliant|diffuser|holi|gulal|mehndi|mehendi|sanitiser|product|compound|concentrate,
    deep heat, hot sauce, otic|ear|nose|nasal|wrong drop|drops|gtt|gtts, eardrops,
    unknown|unidentified|some|mystery liquid|fluid|solution, stuff ... clean, baking soda,
    hcl|hypo|ariel|pledge|cascade|downy|paraffin|glycol|toxic|irritant,
    tint|packet|granules|unblock*|disinfect*|sanitiz*|sanitis*|bleaching|fumigat*|degreas*|descal*|spraying,
    flea|pet|dog|dogs|tick drops|treatment, tire|tyre shine, toilet duck,
    distemper|emulsion|enamel|tippex|nicotine
  body_fluid: blood|bld|spit|saliva|urine|vomit|sputum|semen|feces|faeces|stool|spat, body|bodily fluid|fluids
  hot: hot|boiling|molten|scalding|steam|flame|flames|cigarette|sparkler|sparklers|ember, curling iron|wand
  water: water|tea|coffee|milk|juice|soda|pool|wound|grease
  in_eye: in|into|inside|on|onto|to|at|under? $eye|$lid|$cornea|$white
  body: $ocular, $sight, $head, $temple, $forehead, $face, $jaw, $neck, speech|arm|arms|leg|legs
  eye_area: $ocular, $face
  # Signs that an accident is of another kind.
  no_blow: $firework|$pointed|$fast_work|$light|$chemical|$splash|$as_if|wind|air
  no_speck: $chemical|$pointed|$splash|$firework|$water|$hot|$body_fluid|$drops
  ash: ash|ashes|debris|ember|spark|sparks|dust|powder
  blunt: >-
    ball|fist|elbow|knee|cork|puck|bat|racket|racquet|shuttlecock|football|baseball|softball|basketball|volleyball,
    finger|thumb|toy|door|table|phone|airbag|nerf|snowball|frisbee|hand|head,
    bottle|book|remote|charger|pole|rod|shoe|belt|cord|strap|rope|swing|handle|bar
  not_so_now: was|were|had|could|want|wants|wish|need|get|back|regain|restore|how|only|if|left|right|one|other
  reached_eye: >-
    $flew|$splash|$hit|flicked|pinged|dropped|ran|seeped|came|go|goes|thrown .. in|into|inside|to? $eye,
    $eye $hit|$splash

answers:
  # The patient
  age:
    signs: >-
      $aged, aged|age is|of? $number, $number m|f|male|female|man|woman|mom|mof,
      $number yr|yrs|year|years|y|month|months|mo m|f|male|female|boy|girl|man|woman|wm|wf,
      im|am $number $pause|and|years|yrs|with|now, hes|shes $number $pause|and|$unit,
      he|she is $number $pause|and|years|months, $man|$woman|child|adult $pause $number $pause,
      $man|$woman|m|f of? $number $pause|years|yrs, $kin is|aged $number $pause|and|years|months|weeks,
      $kin $pause $number $pause, $number $pause m|f|male|female, who is $number $pause|and|years|months,
      $man|$woman|$kin|patient|pt $pause? $number years|yrs|months $pause|and, im|am|iam $number year|yr|y,
      iam $number $pause|and|years|yrs
  sex = male:
    signs: >-
      $aged w|white|black|healthy? $man|m|wm, $number $unit? m|$man|wm, $number yom|ym|mom, im|am $man, male,
      $man $pause $number, my|our little|baby|elderly? $aged? baby? $male_kin,
      man|boy in his, man|boy|male $pause age
  sex = female:
    signs: >-
      $aged w|white|black|healthy? $woman|f|wf, $number $unit? f|$woman|wf, $number yof|yf|mof, im|am $woman, female,
      $woman $pause $number, my|our little|baby|elderly? $aged? baby? $female_kin,
      woman|girl|lady in her, woman|girl|female $pause age
  systemic = diabetes:
    signs: diabet*|dm|iddm|niddm|metformin|insulin, sugar patient
  systemic = hypertension:
    signs: >-
      hypertension|hypertensive|htn|amlodipine|lisinopril|ramipril|losartan ! ocular|intracranial,
      high|raised|elevated blood pressure, high|raised bp, blood pressure|bp .. high,
      blood pressure pills|tablets|medication|meds|medicine
  systemic = vascular:
    signs: >-
      heart disease|attack|failure|condition|problems|trouble|bypass, atrial fibrillation,
      af|afib|ihd|cad|angina|statin|statins|atorvastatin|hyperlipid*|hypercholesterol*, high cholesterol|lipids,
      coronary, had .. stroke|tia|cva, previous|past|prior|hx|history .. stroke|tia|cva, irregular heartbeat
  systemic = autoimmune:
    signs: >-
      rheumatoid|lupus|sle|crohn*|colitis|sjogren*|sarcoid*|spondylitis|autoimmune|hashimoto*|psoria*|behcet*,
      vasculitis|polymyalgia|pmr, auto immune
  systemic = thyroid:
    signs: >-
      hypothyroid*|hyperthyroid*|graves|hashimoto*|levothyroxine|thyroxine|synthroid,
      thyroid ! test|tests|tested|normal|checked
  systemic = immunocompromised:
    signs: >-
      immunocompromised|immunosuppress*|hiv|chemo|chemotherapy|methotrexate|leukemia|leukaemia, weak|weakened immune,
      kidney|liver|heart|organ transplant
  systemic = anticoagulant:
    signs: >-
      warfarin|coumadin|apixaban|eliquis|rivaroxaban|xarelto|dabigatran|edoxaban|heparin|clopidogrel|plavix,
      anticoagul*|doac, blood thinner|thinners
  allergy:
    names: allergies|allergy ! drug|penicillin|medication|drops|pills|medicine|test
    signs: hayfever|asthma|asthmatic|eczema|atopic|atopy, hay fever, allergic to|rhinitis|conjunctivitis
  eye_history = glaucoma:
    signs: glaucoma|poag|latanoprost|xalatan|timolol|bimatoprost|lumigan|travatan, ocular hypertension
  eye_history = cataract:
    signs: cataract|cataracts
  eye_history = macular_degeneration:
    signs: macular|macula degeneration, amd|armd
  eye_history = diabetic_retinopathy:
    signs: diabetic retinopathy|maculopathy, pdr|npdr|dmo|dme
  eye_history = retinal_detachment:
    signs: retinal|retina detach*, detached retina, hx|previous|prev|h/o rd
  eye_history = uveitis:
    signs: uveitis|iritis|iridocyclitis
  eye_history = herpes:
    signs: herpes|herpetic|hsv|shingles|zoster ~ $ocular|keratitis, hsk, dendritic ulcer
  eye_history = short_sight:
    signs: myopia|myopic|myope|nearsighted*|shortsighted*, near|short sighted|sightedness|sight
  eye_history = long_sight:
    signs: hyperopia|hyperopic|hypermetrop*|farsighted*|longsighted*, far|long sighted|sightedness
  eye_history = dry_eye:
    signs: dry eye|eyes syndrome|disease, diagnosed|history|hx|h/o|chronic|known with|of? dry eye|eyes
  eye_history = past_injury:
    signs: old|previous|past|childhood|prior eye injury|trauma, eye injury|trauma .. years|childhood|child
  eye_surgery = other:
    signs: >-
      eye|eyelid|lid|squint|strabismus|pterygium $surgery, $surgery on|in|to|of $eye|$lid, blepharoplasty,
      cross linking, crosslinking,
      laser .. in|on|to $eye ! lasik|pointer|pen
  eye_surgery = cataract:
    signs: >-
      cataract|cataracts eye? $surgery|removed|removal|extraction|done, $surgery for|of .. cataract|cataracts,
      phaco*|iol|pseudophak*, lens implant|implants|replacement
  eye_surgery = refractive:
    signs: >-
      lasik|lasek|prk|icl|lasic eye? $surgery?, laser eye|vision $surgery|correction, refractive|smile $surgery,
      radial keratotomy
  eye_surgery = glaucoma:
    signs: glaucoma $surgery, $surgery for glaucoma, trabeculectomy|trab|iridotomy|iridectomy
  eye_surgery = retina:
    signs: >-
      vitrectomy|ppv|retinopexy|prp, retina|retinal|rd detachment? $surgery|laser, scleral buckle,
      $surgery|laser for|on .. retina|retinal, detached retina $surgery
  eye_surgery = injection:
    signs: >-
      intravitreal|ivt|avastin|lucentis|eylea|vabysmo|ranibizumab|aflibercept, eye injection|injections,
      injection|injections|shot|shots in|into $eye ! gun|hit, anti vegf
  eye_surgery = corneal_graft:
    signs: cornea|corneal transplant*|graft*, keratoplasty|pkp|dsaek|dmek|dalk, transplant|graft of cornea
  family_history:
    names: family history|hx, fhx
    signs: runs|run in family
  contact_lenses:
    names: wear|wears|use|uses $contacts, $contacts wearer|user|wear|use
    signs: $contacts
  contact_lenses = no:
    signs: no $contacts, never worn|wore|used $contacts
  acuity:
    signs: >-
      va|bcva|acuity|vod|vos|rva|lva of|$eye|unaided|aided|corrected? $fraction, vision|sees of? $fraction,
      $snellen & $sight ! ph|pinhole, $eye|right|left|r|l $fraction & va|bcva|acuity ! $days_shorthand|$out_of_ten
  acuity = 0.01:
    signs: >-
      va|bcva|acuity|vision .. cf|hm|pl|lp|npl|nlp, counting fingers, hand movements|movement|motion, light perception,
      perception of light
  pinhole_acuity:
    signs: ph|pinhole to? $fraction
  pressure_right:
    signs: iop|iops|pressure|pressures re|od|r|right|rt eye? $number, re|od iop $number, iop ... re|od|r|rt $number
  pressure_left:
    signs: iop|iops|pressure|pressures le|os|l|left|lt eye? $number, le|os iop $number, iop ... le|os|l|lt $number
  afferent_pupil_defect:
    names: rapd|apd, afferent pupil|pupillary defect
  hypopyon:
    names: hypopyon
  pregnant:
    names: pregnant|pregnancy
    signs: postpartum, just gave birth
  only_seeing_eye:
    signs: only good|seeing|working eye, blind in other eye
  medicines_taken = steroid:
    signs: >-
      steroid*|corticosteroid*|predniso*|pred|dexamethasone|maxidex|maxitrol|tobradex|lotemax|loteprednol,
      fluorometholone|fml|betamethasone
  medicines_taken = topiramate:
    signs: topiramate|topamax
  medicines_taken = hydroxychloroquine:
    signs: hydroxychloroquine|chloroquine|plaquenil|hcq
  medicines_taken = ethambutol:
    signs: ethambutol|myambutol
  medicines_taken = new_medicine:
    signs: new medicine|medicines|medication|medications|meds|tablets|pills|drug, just|recently started taking
  other_risks = cancer:
    signs: cancer|lymphoma|leukemia|leukaemia|metasta*|chemotherapy|chemo
  other_risks = hospital_stay:
    signs: recently|just hospitalized|hospitalised|discharged, recent admission|hospitalization|hospitalisation
  other_risks = injected_drugs:
    signs: ivdu|ivda|pwid, iv|intravenous drug|drugs, inject|injects|injecting drugs|heroin
  other_risks = sexual_infection:
    signs: chlamydia|gonorrh*|syphilis|sti|std, sexually transmitted, unprotected sex
  treatment_failed:
    signs: >-
      $drops|antibiotic|antibiotics|treatment|cream|tablets .. not|didnt|havent|hasnt|dont|doesnt|arent|isnt
      help*|work*,
      nothing help*|work*, no relief|improvement with|from|after|despite

  # Events
  penetrating_injury:
    names: penetrat*|perforat* .. injury|trauma|wound|$ocular, open|ruptured globe, globe rupture, iofb
    signs: >-
      stab|stabbed|pierce|pierced|punctur*|impal*|penetrat*|perforat*|sliced|slashed|ruptured .. $eye|$cornea|$white,
      $eye|$cornea stabbed|pierced|punctured|cut|sliced|ruptured|lacerated,
      cut|lacerated|laceration|lac on|to|in|of? $eye|$cornea|$white ! $lid|$around|paper,
      corneal|scleral|globe|eyeball laceration|lac,
      $pointed ... $hit|$poke|$enter|$scratch|cut|sprang|sprung|stuck ... $eye|$cornea !
      insulation|dust|sawdust|dirt|$as_if,
      $hit|$poke|shot|stuck|cut|$scratch ... $eye ... $pointed, $pointed .. in|into|to $eye ! $as_if|like|pain|injection|surgeon,
      $pointed $poke|$hit|$enter $eye, $fast_work & $ocular ! headache|teeth|jaw|heart,
      $firework ... $hit|flew|fly|shot|$blast ... $eye_area ! $ash,
      $hit|shot ... $eye_area ... $firework ! $ash,
      $hit|shot by|with|w .. $firework,
      $blast & $eye_area ! ash|ashes|sawdust|$chemical|$splash|$pain|headache|like|head,
      $blast .. $eye_area ! $chemical|$splash|like|$as_if,
      $firework|bomb|tank|battery|tire|tyre|bottle|glass ... $blast ! ash|ashes|sawdust|$splash|acid|fluid,
      glass|mirror|windshield|windscreen|bulb .. shatter*|broke|smashed ... $eye,
      glass .. $enter|$hit ... $eye ! $as_if, gunshot|shotgun & $eye_area,
      $pointed .. slipped|bounced|ricochet*|snapped|broke|kicked|recoiled ... $eye,
      nail|screw|bolt|metal .. ricochet*|shot ... $eye, $eye ... $hit|$poke|$enter|cut|stuck by|with|on .. $pointed,
      nail $hit|$enter|$poke .. $eye ! finger|polish|glue|acrylic|fake|clip*,
      $firework ... $flew .. $in_eye ! ash|ashes|debris|debri|ember|spark|sparks|dust|powder|$something|piece|pieces,
      $firework ... $blast & $ocular ! ash|ashes|sawdust,
      contusion|burn|burns .. $eye & $firework ! ash|ember|spark|sparks, $something|$debris .. $hit .. $eye & $machine,
      $metal ... flew|shot|$hit ... $eye & $machine|nail|nails,
      nail|nails|screw|bolt|spring ... flew|shot|sprang|sprung ... $eye ! finger|polish|glue|clip*|toe,
      pencil|pen|stick|twig|branch ... went|stuck|jammed|lodged|driven into $eye ! $chemical|$debris,
      $hit|$something ... $eye .. high speed, fluid|jelly .. leak* & $hit|$poke|$pointed|pencil, sticking out of $eye,
      $firework ... popped|burst|bounced|deployed ... $eye ! $ash|$something|some,
      lac|lacs|laceration|lacerations|cut|gash|hole|wound to|of|on|in $cornea|$white|eyeball|globe,
      pecked|bitten|gored|speared|pricked .. $eye ! $lid|$around|like|mosquito|bug|insect,
      $metal|glass .. $hit .. $eye & fast|speed|force|machine|machinery|shot,
      exploding|exploded|burst|shattered .. $metal|glass|bottle|disc|wheel|blade & $ocular,
      impal*|stabbed|penetrat* .. $around|$lid, iris|uveal|vitreous prolaps*, prolaps* .. iris|uvea|uveal,
      seidel|seidels positive|+ve, positive|+ve seidel|seidels, peaked|teardrop pupil, pei,
      intraocular|intraorbital .. foreign|fb, limbal|scleral|corneal|corneoscleral wound|rupture|perforation|puncture,
      globe .. injury|perforat*|ruptur*|lac|laceration, $eye .. burst|split open, gsw & $eye_area,
      $something|$debris ... flew|shot|$hit|kicked|thrown|bounced ... $eye & $machine ! dust|sawdust|grass,
      $something|$debris ... $eye & $machine ! pollen|dust|sawdust|grass|$as_if|$chemical,
      $pointed ... $poke|$hit|went|caught|cut|stuck ... $eye ! $as_if|like|dust,
      fell|fall|landed|ran on|onto|into .. $pointed & $eye,
      $eye ... by|with|w .. $pointed ! $as_if|like|$surgery|doctor|removed|injection,
      $pointed injury|trauma|wound & $ocular,
      glass|metal|steel piece|pieces|shard|fragment|splinter .. flew|shot|$hit ... $eye,
      $pointed $eye ! $as_if|like|$pain|injection,
      $reached_eye & $machine|$fast_work ! dust|sawdust|grass|$chemical|$splash,
      $reached_eye & $pointed ! dust|sawdust|$chemical|$as_if|like|$pain|$splash, $firework to|in|into $eye ! $ash,
      glass in|into $eye ! $as_if|like, glass inj|injury & $ocular,
      perf|perforation|perforated & $ocular ! ear|eardrum|tympanic|septum|bowel,
      $debris shot|fired|ricochet*|pinged .. $eye,
      shot in $eye ! $drops|$blunt|gel|foam|$chemical|$water|paintball|macular|injection|avastin|lucentis|eylea|steroid|$pain|$surgery,
      $pointed ... $eye !
      $as_if|like|$pain|dust|sawdust|insulation|$chemical|$surgery|injection|surgeon|doctor|toy|finger|$cannot,
      shot .. rifle|gun|pistol & $ocular ! nerf|water|toy|foam|paintball|gel|glue|spray,
      $firework ... burst|popped ... $eye_area ! $ash, tore|torn|ripped|slit|gashed $eye,
      shot .. $pointed ... $eye_area,
      $firework ... $eye ... $hit ! $ash,
      hooked|harpooned .. $eye, stitches|stitched|sutured .. $cornea & $enter|$hit|injur*,
      can|canister|tank|cylinder .. $blast & $ocular ! $splash,
      $reached_eye with|at speed|force & $debris, fell|fall|landed on|onto ... went|stuck into $eye ! $debris|$chemical
    replaces: blunt_injury
  blunt_injury:
    names: >-
      blunt trauma|injury|force, trauma|blow to $ocular, eye|ocular|facial trauma,
      trauma $pause|$or ! head|emotional|childhood|$chemical|$firework|$pointed
    signs: >-
      $hit ... $eye_area ! $no_blow|head|headache|$scratcher|dust|sand|debris|ash|ember|spark,
      $hit .. $eye_area ! $no_blow|twig|leaf|dust|sand|debris|ash|ember|spark,
      $eye_area $hit by|with|against|on ! $firework|$pointed|$light|$chemical,
      $poke .. $ocular ! $pointed|$scratcher|$as_if|like|$firework, $eye $poke ! $pointed|$scratcher|$as_if,
      ball|fist|elbow|knee|punch|cork|puck|bat|racket|racquet|shuttlecock|football|baseball|softball|basketball|finger|thumb|toy|stick
      .. to|in|into $eye_area ! $as_if|$scratch|$chemical|$pain|$debris,
      shot .. $ocular & nerf|paintball|ball|toy|foam|airsoft|gel|cork|rubber|orbeez,
      black eye & $hit|fell|fall|fight|accident, contusion|contus|contused ~ $ocular ! $firework,
      fell|fall|ran|walked|tripped|slipped ... into|onto|against|on ... $ocular &
      door|wall|table|floor|pole|corner|chair|cabinet|stairs|pavement|furniture|ground|bed !
      $debris|$something|$chemical|$drops|asleep,
      punched|headbutted|assaulted|elbowed|kneed & $ocular ! like|$as_if,
      ran|walked|fell|bumped|crashed|fall|tripped into|onto|against|on ... injur*|hurt*|$hit $ocular,
      shot|$hit ... $ocular .. nerf|paintball|airsoft, black eye after|from, $hit .. nose|bridge & $ocular ! $firework,
      injur*|hurt .. $ocular .. ball|fist|fall|fight|cricket|football|accident,
      $ocular injur* .. ball|fist|fall|fight|cricket|football|accident, air bag .. $eye_area, airbag .. $eye_area,
      shot .. $ocular ... nerf|paintball|ball|toy|airsoft|rubber|cork, nerf|paintball|airsoft & $ocular,
      $ocular .. $hit ! $no_blow|$scratcher|$debris|$pain|$something|$scratch,
      with|by|w nerf|foam dart|darts|bullet & $ocular, nerf|foam dart|darts|bullet ... $eye,
      $bruise|lac|laceration ~ $ocular & fell|fall|falling|tripped|$hit|ran|running|fight|assault* !
      $firework|feel|feels|like,
      fell|fall|landed .. on|onto face,
      hit|struck|smacked|kicked with|by|w & $ocular !
      $firework|$pointed|$light|$chemical|$as_if|like|$debris|$scratcher|$pain|head|car|migraine|headache|dizziness|wave,
      hit|struck with|by|w .. ball|basketball|football|baseball|softball|volleyball|fist|elbow|bat|door & $ocular,
      airbag|airbags deployed & $eye_area,
      contusion|contus|cont|hematoma|haematoma|ecchymosis|fx|fracture .. $around|$lid ! $firework|$surgery,
      $around|$lid .. contusion|hematoma|haematoma|ecchymosis|fx|fracture ! $firework|$surgery, blowout fracture|fx,
      $blunt ... $hit|$poke ... $ocular ! $no_blow|$scratch|$pain,
      $bruise|cut|lac|laceration|graze|grazes|abrasion .. $around|$lid & fell|fall|tripped|slipped,
      $blunt .. thrown|threw|swung|fell|dropped|flew .. at|on|into|in $eye_area ! $no_blow|$debris|$drops,
      hurt|injured $ocular on|with|by|against|while|playing ! $no_blow|$scratcher|$debris|$contacts,
      fell|fall|landed on|onto $eye ! $debris|$something|$chemical|$hot|$drops|$firework|spark|ember|it,
      accident ... $eye injured|damaged|injury ! $no_blow, got hurt|injured in|on $eye ! $no_blow|$scratcher|$debris
  foreign_body:
    names: >-
      foreign body|bodies|object|material|matter|particle ! sensation|sens|feeling|$as_if,
      fb|cfb ! sensation|sens|feeling
    signs: >-
      $debris|$something ... $enter .. $in_eye ! $chemical|like|$firework|$body_fluid|$hot|$pointed|$splash,
      $enter .. $debris|$something .. $in_eye ! against|$chemical|like|$body_fluid|$splash|$pointed,
      $debris ... $enter .. $in_eye ! $chemical|like|$body_fluid|$pointed|$splash|against,
      $something $enter .. $in_eye ! $chemical|like|$pointed|$splash,
      $debris|$something .. in|into|inside|under $eye|$lid !
      $as_if|$chemical|like|$splash|$pointed|floating|see|seeing|wrong|white|yellow|sticky|moving,
      $debris $eye ! $as_if|$chemical|$pointed|$hit|like,
      $enter .. $in_eye & $debris !
      $chemical|$as_if|like|$drops|$pain|$splash|$firework|$hot|$pointed|$hit|$body_fluid|$water|$lump|$spot|$red|infection|$swollen|$contacts|against,
      flew|blew|blown|fly .. into|in $eye ! $firework|$chemical|air|wind|$pointed|$splash,
      dust|sand|debris|ash|ember|spark|sparks|dirt|gravel ... $hit ... $eye,
      $scratch .. $eye|$cornea|$white ! itch*|$as_if|$pointed|like, $eye|$cornea|$white $scratch ! $as_if|like|me,
      $scratcher ... $hit|$poke|$enter|$scratch|catch|touched|brushed|whipped|swiped ... $eye ! $as_if,
      $hit|$poke|$scratch ... $eye ... $scratcher ! $as_if,
      $debris|$something stuck|lodged|embedded & $eye ! $as_if|like|throat, rust ring,
      removed|remove .. $debris .. from $eye, $scratch .. by|with .. $scratcher|cat|dog|nail & $eye ! skin|$as_if,
      $scratch her|him|me|pt & $eye, thinks|think|believes|possible|poss|possibly .. $something|$debris in $eye,
      $something ... $eye & grinding|cutting|sawing|sanding|drilling|mowing|sweeping|hammering ! $as_if|$chemical,
      $something $hit $eye ! $firework, $debris|$something $flew off|up|back? in|into $eye ! $chemical|$pointed|$splash,
      $debris|$something .. entered $eye ! $chemical,
      $flew .. into $eye !
      $no_speck|$pain|$light|$hit|$swollen|$contacts|$clinical|air|wind|finger|thumb|like|headache|look|looked|spread,
      got|gotten .. in $eye & yom|yof|pt|work|accidentally !
      $no_speck|$hit|$poke|$contacts|$clinical|$red|$spot|$as_if|like|stye|floaters|$surgery,
      walked|ran|backed into .. $scratcher & $ocular, paper cut .. $eye,
      $debris|$something .. stuck|trapped|lodged .. $eye ! like|$as_if,
      got|getting $debris ... in $eye ! $chemical|$as_if,
      particle|particles|speck|insect|bug|grain .. $hit $eye
  contact_lens_problem:
    signs: >-
      slept|sleep|sleeping|asleep|napped|swam|swimming|showered .. $contacts,
      $contacts .. overnight|stuck|tore|torn|ripped|broke|lost, left|kept|leaving $contacts in, overw* $contacts,
      $contacts overw*,
      after|since|when|while|whenever|from .. wearing|wear|wore|removing|removed|inserting|putting|put|took|taking|using
      .. $contacts,
      $contacts related, new $contacts, wore|wearing $contacts .. too long,
      took|take|taking|remove|removed $contacts & $pain|$red,
      $contacts .. hurt|hurts|irritat*|bother*|scratch*|uncomfortable, asleep|slept|sleep ... $contacts in|on,
      $contacts ... after|since|when .. taking|took|removing|putting|put|wearing them,
      $contacts .. for $length straight, $contacts .. cause|caused|causing,
      from|to|by $contacts & $pain|$red|irritat*|infection|$scratch, $contacts solution & burn*,
      put|putting|insert*|wear|wearing $contacts in? & $red|$pain|irritat*|burning|sting* !
      not|dont|never|no|glasses|cant,
      $cannot to? remove|take|get .. $contacts, $contacts .. $cannot to? remove|come,
      removing|inserting|removal|insertion of? $contacts,
      after removing|removal & $contacts, wore $contacts ... for $length
    implies: contact_lenses
  chemical_splash:
    names: chemical|chemicals|chem exposure|splash|injury|burn|burns|contact, exposure|exposed to chemical|chemicals
    signs: >-
      $harsh & $ocular ! swim*|pool|vacuum|changed|switched|factory|allergic,
      $chemical ... $enter|$splash|$hit|entering|contact ... $eye|$lid|$cornea !
      swim*|$hot|nasal|$as_if|$drops|$firework,
      $chemical .. in|into|inside|to|on $eye ! daily|gave|prescribed|$hot|$as_if|nasal|$pain|remove|removing|wear|wearing|apply|applying,
      $enter|$splash|put|rubbed .. $chemical .. $eye ! $hot|nasal|$as_if,
      $splash ... $eye_area & $chemical ! asthma|$hot|nasal|$body_fluid|$water,
      $splash .. $eye ! $hot|nasal|$body_fluid|$water|$drops|$debris|saline,
      $eye $splash with|by ! $hot|$body_fluid|$water, $enter some|it|any in|into $eye & $chemical,
      some|it $enter in|into $eye & $chemical, expos*|exp .. $chemical & $ocular ! swim*, $glue ~ $eye|$lid,
      glued .. $eye|$lid ! discharge|morning|crust*|pus|wake|woke|shut, $cement ... $eye,
      $eye ... with|by $chemical & $splash|$enter|$hit|rubbed|touched,
      liquid|fluid|solution $enter|$splash .. $eye ! $body_fluid|$contacts|$water|from|out,
      $chemical .. for|instead .. $drops, mistook|mistaken|mistake|mistakenly|instead .. $chemical & $eye|$drops,
      $splash ... $eye_area & $harsh, $harsh .. $eye_area, exposed|exposure to $cement,
      sprayed|squirted|splashed self|himself|herself|myself .. $eye_area ! $water|$hot,
      sprayed|squirted .. $eye_area with ! $water|$hot|hose, nail|super glue & $drops,
      $chemical .. for|instead|thinking .. eye drops|drop, mistook $chemical, instead of eye drops|drop & $chemical,
      $flew|ran|run|dripped|seeped|leaked .. in|into $eye & $chemical !
      $debris|$drops|$as_if|$hot|$hit|$water|$pain|infection,
      rubbed|rubbing|touched|wiped|rub $eye & $harsh|chili|chilli|pepper|peppers|pod|pods|vicks|sap,
      pod|pods|capsule|packet ... burst|exploded|popped|broke|squirt* ... $eye_area,
      $chemical .. $blast|burst ... $eye_area ! $firework|gas,
      $harsh .. $splash|$flew|thrown|attack|exposure|burn|burns ! $limb|$elsewhere|$water|drank|swallowed,
      $splash|threw|thrown .. $harsh ! $limb|$elsewhere, $harsh ... burn|burns|burning|sting* & $contacts,
      burning|stinging|$pain|$red .. after .. $harsh ! $limb|$elsewhere,
      $chemical .. touched|touches|reached|contacted|ran|trickled|dripped|seeped .. $eye ! $drops|$as_if,
      rubbed|touched|wiped $eye ... after|with .. $chemical ! $drops,
      $chemical ... then|and rubbed|touched|wiped $eye ! $drops,
      put|instilled|used|applied|poured ... $eye ... mistake|mistakenly|error|instead ! $contacts,
      mistakenly|wrongly put|instilled|used|applied|poured ... $eye ! $contacts,
      accidentally|accidently put|instilled|poured ... in|into $eye ! $contacts|$blunt|$debris,
      $chemical ... $eye .. mistake|error, blob|drop|droplet|droplets|some $enter|$splash in|into $eye & $chemical,
      threw|thrown|throw .. liquid|fluid .. $eye_area ! $hot|$body_fluid,
      $splash with|by|w .. liquid|fluid|solution ! $hot|$body_fluid|$water,
      liquid|fluid|solution .. $enter|$splash|entering ... in|into $eye !
      $body_fluid|$contacts|$water|$hot|from|out|$drops,
      $enter .. liquid|fluid|solution in|into? $eye ! $body_fluid|$contacts|$water|$hot|from|out|$drops|retina|behind,
      maced|teargassed, pepper sprayed,
      $reached_eye & $chemical ! $debris|$drops|$as_if|$hot|$hit|$water|$pain|$blunt|$firework|$body_fluid|infection,
      got|gotten|get .. $chemical $eye,
      $chemical ... in|into $eye !
      $drops|$pain|$as_if|$hot|$red|$swollen|$lump|$clinical|itch*|apply|applying|use|using|nasal|burning,
      $chemical .. seeped|leaked|ran|went|got in & $ocular,
      $splash|bubbled|erupted|blew .. $face & $chemical ! $water|$hot|$firework,
      used|put .. $chemical ... $eye ... thinking|thought,
      $harsh ... burn|burns|burning|stings|stinging & lens|lenses|$contacts, $chemical .. $eye .. $splash,
      $splash ... $eye & $harsh,
      $harsh & $face|$splash|$contacts|$drops|$enter|self !
      $limb|$elsewhere|swim*|vacuum|changed|switched|factory|allergic|drank|swallowed,
      $chemical exposure & $ocular ! swim*,
      $reached_eye & cleaning|painting|mopping|scrubbing !
      $debris|$something|$water|$hit|$poke|$blunt|$scratcher|$pointed|fb|foreign|$body_fluid|$pain|$firework,
      eye drops|drop ... used|put|grabbed|instilled .. $chemical ! prescribed|gel|cream|oil|spray,
      $harsh inj|injury|burn|burns|conjunctivitis|keratitis ! $limb|$elsewhere,
      $chemical ... $ocular ... ran|dripped|trickled down|in
  arc_exposure:
    names: weld|welding|welder|welders|welded, uv|ultraviolet exposure|light|lamp|burn
    signs: >-
      arc eye|flash, flash burn|burns, sunbed|sunbeds|solarium|photokeratitis|uvc, tanning|sun bed|beds|booth|lamp,
      snow blind|blindness, germicidal lamp|light, skiing ... without|no .. goggles|sunglasses
  common_cold:
    names: a|head|common|bad|recent|chest cold, cold symptoms, uri|urti|coryza*, upper respiratory
    signs: >-
      sinusitis|flu|influenza ! shot|vaccine|jab|chronic, sinus infection|infections|congestion,
      cold and|+ cough|fever|flu, cough|fever and|+ cold, with|having|have|had|from|caught cold,
      runny|stuffy|blocked|running nose ! allerg*|hayfever|pollen|sneez*, a|had|has mild|slight|little|heavy|nasty cold,
      $pause|and|+ cold $pause|and|+ ! feel|hot, nasal congestion, covid & $eye|$sight ! vaccine|shot|jab|after|ago
  head_injury:
    names: head injury|trauma
    signs: $hit .. head|forehead ! $pain|like, concussion, head $hit on|against|by
  heat_burn:
    signs: >-
      $hot ... $enter|$splash|$hit|burn*|touched ... $eye_area ! compress|compresses|shower|flashes,
      $enter|$splash .. $hot ... $eye_area, burn|burned|burnt|burns ... $eye_area & $hot|fire|$firework, singed|scalded,
      thermal burn
  explosion:
    signs: $firework, explod*|explosion* ! like|$as_if|head|$pain, blew up
  fumes:
    names: fumes|fume|vapour|vapours|vapor|vapors
    signs: tear|chlorine gas, pepper spray
  body_fluid:
    signs: >-
      $body_fluid .. $splash .. $eye, $splash ... $eye & $body_fluid, spat|spit .. $eye_area,
      got $body_fluid in|into? $eye ! clot|spot,
      $body_fluid .. $eye & $splash|exposure|exposed|expo|occ
  pointed_object:
    signs: pellet|pellets|bb|dart|thorn|pencil|pen|arrow|needle & $hit|$poke|shot|stabbed ! like|$as_if
  chemical_kind = other:
    signs: solvent|thinner|acetone|gasoline|petrol|diesel|pesticide|insecticide|paint|perfume, pepper spray
  chemical_kind = mild:
    signs: $soap
  chemical_kind = glue:
    signs: $glue
  chemical_kind = cement:
    signs: $cement
  chemical_kind = corrosive:
    signs: $corrosive
  chemical_rinsed:
    signs: rins*|irrigat*|flush*|washed .. for 20|25|30|40|45|60|twenty|thirty minutes|mins|min
  chemical_rinsed = no:
    signs: not|havent|hasnt|didnt yet? rins*|irrigat*|flushed

  # Sight
  reduced_vision:
    names: >-
      blur*|blurr* $sight?, $sight blur*, $poor of|in? $sight, $sight $poor, $misty $sight, bov|dov,
      $sight change|changes|problem|problems|issue|issues|trouble|difficulty|difficulties,
      change|changes|problem|problems|trouble|issues|issue|difficulty in|with|to|of $sight,
      $cannot to? see|seeing $pause|$or, $sight disturbance|disturbances|impairment|deficit|defect,
      disturbance|disturbances of|in $sight
    signs: >-
      $sight .. $poor ! pressure|pain|headache,
      $sight in|of|from|on $eye .. $poor|grey|gray|black|white|blank|gone|$misty, $sight which|that .. has|is $poor,
      $poor .. $sight ! pain|pressure|headache|double|weight, $misty ~ $sight, $sight ... $misty ! head|brain|mind,
      $misty @ eye|unsaid ! head|brain|mind|look|looks|looked|appears|feel|feeling|weather|discharge|urine|memory,
      everything|things|words|letters|objects|text .. $misty|dim|dark|unclear,
      $cannot to? see|seeing
      clear*|well|properly|good|much|anything|far|near|close|things|objects|faces|out|from|with|through|straight|board|words|letters|distance|distant|tv|at
      ! doctor|wrong|there|mirror|inside|visible|dont|doesnt,
      cant|cannot|couldnt|unable to? see
      $pause|$and|$or|$stop|$link|$eye|$duration|for|since|when|after|now|anymore|without !
      doctor|dr|gp|wrong|mirror|specialist|appointment|any|there|feel,
      can|could not|barely|hardly see ! doctor|dr|gp|wrong|mirror|it|them|any|there, $cannot seeing,
      cant|cannot see right|anything, dont|doesnt|not see|seeing clear*|well|properly|good, $cannot to? read|reading,
      $cannot to? focus|focusing|focussing|focused @ eye ! concentrat*,
      $cannot to? focus|focusing|focussing & $eye|$sight ! concentrat*, out of focus, unfocused,
      $sight not|isnt|wasnt|never as? $fine|sharp|right|great|same|proper|returned|back, not|isnt $fine|sharp $sight,
      no $sight in|from|at|$pause, blind|blindness ! spot|spots|colour|color|night|snow, blind in $eye,
      film|veil|cloud|haze|fog|smudge over|across|on|in $eye|$sight,
      looking|seeing|see through .. fog|film|mist|water|glass|haze|smoke|plastic, weak|poor|bad eye|eyes $pause,
      $sight went|goes|gone|go|going|turned black|dark|white|grey|gray|out|blank, see|sees only light|shadows|shapes,
      only see|sees light|shadows|shapes, counting fingers, hand movements, light perception, $sight gone $pause|in,
      affect*|effect* $sight ! not|will|can|could|doesnt|would, cant|cannot make out, lov|dva|bv,
      everything|things|all|world|room .. black|blank|white|grey|gray for|and|$pause|when ! skin|stool,
      hard|difficult|harder|impossible to? make out, $sight .. off $pause|and|lately|since,
      $sight .. funny|weird|strange|fades|fade|fluctuat*|blacks,
      not|isnt|cant|cannot .. see|seeing .. clear*|properly|well,
      not|isnt|arent|nothing .. visible|clear & $eye|$sight ! skin|why|sure|discharge|fluid,
      $eye .. weak|weaker|weakened|weakness|worse ! muscle|muscles|$pain|$red|$swollen|itch*|morning|night,
      $eye .. not|dont|wont|doesnt|cant focus*, lose|losing|lost|loses|loosing focus & $eye|$sight,
      $sight|eye|eyes|spectacle|specs|glasses|lens power|number|prescription .. increas*|worse*|higher,
      improve|regain|restore|recover|increase my|his|her $sight, regain|restore|recover .. $sight, $sight .. come back,
      $cannot with? $sight, less|little|no|zero|partial|limited $sight in, legally blind, visually impaired,
      eye|eyes $misty, changes|change .. of|in $sight, $sight ... than other, $cannot to? make out,
      can hardly|barely make|read,
      everything|things|letters|words|objects|faces|images|picture|print|text .. not|arent|isnt as? clear|sharp,
      everything|things seem|seems|look|looks dull|dim|faded|darker, see|sees|$sight only? $number percent ! 100,
      $number percent .. $sight ! 100, $sight .. wonky|spotty|patchy|wavy|swimmy|smudged|smoky|dimness, dimness,
      words|letters|text .. swim|swims|swimming, $cannot to? see|seeing .. out of $eye,
      $sight .. not .. same|good|clear|well|normal|right|ok|proper|perfect|improved, $sight .. bad,
      bad|poor|weak|terrible|low $sight, no $sight $or light, not able to? see,
      see|sees nothing|less|worse|poorly ! wrong|mirror|there|doctor, struggl* .. see|read,
      $sight .. goes|going|went $pause|and ! away|back|normal, $sight been? going|failing for|since|$pause,
      things|everything .. washed out, through .. dirty|frosted|foggy|smeared window|glass|lens|glasses,
      $sight .. 6/18|6/24|6/36|6/60|3/60|20/60|20/70|20/80|20/100|20/200|20/400 ! va|acuity|bcva|corrected,
      $cannot to? refocus*, $misty through $eye, $sight .. grey|gray|greys|grays|blackens|whites out?,
      strain|straining to see|read, $sight .. $poor at night, $sight .. in and out, $sight .. comes and goes,
      my|his|her $sight is|has|gets|got|became|becomes|goes|went|seems|keeps|started|starts|feels ! $unharmed|$denial|$fear|if|will,
      $sight .. chang* ! $denial|double|$fear, $sight .. only|just $number, $cannot to? c, $sight .. never .. $fine,
      vaseline|smeared|smudged|steamed .. $eye|$sight|lens, blackness|darkness|blackout|blackouts .. front|before|$eye|$sight,
      not|isnt|arent|wasnt as? sharp|crisp|focused & $eye|$sight|glasses|things ! $pain, glasses|specs|spectacles .. not|dont|arent|no .. strong,
      $eye regress*, see|seeing|sees .. $misty|blurr*, $cannot to? see|seeing things|objects|people|words|letters|anything|faces, $cannot to? recogni* faces|people,
      like|through .. heat wave|waves|haze, $eye .. blind, lack of $sight|focus & $eye|$sight, $sight .. come|comes|came|coming back, $sight defect|defects,
      $sight .. not|hasnt|didnt|never .. come|came|return*|recover*|regain* back?,
      $cannot to? copy|copying|make .. board|blackboard,
      words|letters|text|print|faces|things|everything .. smudg*|smear*|faint|indistinct,
      $cannot to? see|seeing|read|watch|view|identify ... $eye ! mirror|wrong|$lump|$debris|$something|any|doctor,
      diminution|diminished|diminishing|decrease|reduction|deterioration|dimness|drop|fall|decline of|in $sight,
      $sight .. $number percent ! 100|$fine,
      not|cant|cannot|dont|doesnt|unable ... see|read .. without glasses|specs|spectacles|$contacts,
      $eye .. not|cant|cannot|doesnt|dont see|seeing ! doctor|any|anything|wrong,
      $sight .. not|isnt .. clear|sharp|crisp|proper|focused,
      hard|difficult|trouble|difficulty .. focus|focusing|focussing ! concentrat*|work|school|studies,
      $eye .. long|while|time to? focus|refocus|adjust, partial|partially sighted|blind|$sight,
      only|just|about|lost|around $number $sight ! 100, get|bring back $sight, get|bring $sight back,
      $sight .. only|just $fraction,
      lost|loss|lose|losing .. half|most|part|all|some of $sight,
      faces|things|objects|letters|words|everything ... not|arent|isnt clear|visible,
      everything|everythings|things .. steamy|$misty, like|as .. looking|seeing through,
      less|barely|hardly|nothing visible ! $lid|mirror|$lump|on|outside,
      $cannot to? see|seeing any thing, $sight is|are|getting|became|very week,
      week $sight ! $number|last|this|next|a|per, things|objects|everything dull|dim, view .. not clear,
      see|sees|make only finger|fingers|hand|movement|$number, only make out, $sight isnt|not what it,
      dont|doesnt|not|cant see as well|good|clearly,
      $eye went|go|goes|gone black|dark|blank|dim ! under|around|hit|punch*|bruis*,
      stopped|stop|stops seeing ! doctor|dr|floaters|them|it, he|she not seeing $pause|and|anything,
      interfer*|hamper*|disturb*|obscur*|impair* with? $sight, squint|squints|squinting to see|read,
      lose|losing|loses focus .. read|reading|look|looking, $cannot to? visualise|visualize,
      $sight .. half|fraction of what,
      no|little|not .. improvement in|of $sight, because|due of|to $sight, improve|regain $sight ! normal,
      see|sees darker|dimmer, see but not clear*|well|properly,
      $eye .. not|isnt|arent|doesnt|dont work|working|function|functioning
  reduced_vision = no:
    signs: >-
      $sight $fine ! $not_so_now, $fine $sight ! $not_so_now,
      see|sees $fine|well|clearly|perfectly|normally ! $not_so_now|cant|cannot|not|dont|doesnt|unable|to|couldnt|hardly|barely,
      $sight not|isnt|hasnt affected|changed|impaired, not|doesnt|didnt|isnt|hasnt affect*|effect* $sight
  field_defect:
    names: >-
      curtain*, shadow|shadows ! eyeshadow|makeup, blind spot|spots|area|patch, field defect*|loss|cut,
      scotoma*|hemianop*|quadrantanop*, vf loss|defect
    signs: >-
      $dark veil|shade|area|areas|patch|patches|cloud|band|half|crescent|blob|smudge & $seeing !
      float*|skin|under|moves|moving|$white,
      veil|shade .. over|across|down .. $sight|$eye,
      $dark|blurry|blurred|fuzzy|cloudy spot|circle|hole .. centre|center|middle|central .. $sight,
      $dark|blurry|blurred spot|circle .. $sight ! float*|move|moves|moving|follows,
      part|parts|half|piece|portion|section|quarter|side|centre|center of .. $sight|view|field ..
      missing|gone|black|dark|blank|blocked|lost|disappear*|grey|gray,
      lost|loss|lose|losing|missing .. half|part|parts|portion|quarter|central|side .. $sight|view|field,
      missing ~ $sight, $cannot to? see .. half|part|parts, only see|sees half|part, see|sees only half|part,
      partial loss of? $sight, partial $sight loss, partial blindness,
      block*|obstruct*|cover|covers|covering .. $sight|view, hole|gap in $sight, letters|words missing|disappear*,
      $sight|loss ... upper|lower|top|bottom half|quarter|field,
      $dark|blurry .. $spot|blob|circle|area|smudge .. centre|center|middle & $seeing|look !
      $pupil|$cornea|$white|$lid|float*,
      $spot|area|patch|part .. $cannot to? see, only see|sees .. top|bottom|left|right|side|half|edges,
      $cannot to? see .. one|left|right side, $sight .. $poor .. one|left|right side of ! head|face|body,
      black|dark|grey|gray .. corner|side|half|bottom|top|edge of $sight,
      smudge|blob|blank|shadow .. middle|centre|center ... $sight,
      blank spot|spots|area|patch, part|parts|half of word|words|things|face|faces|page|picture|image .. disappear*|missing|vanish*|gone,
      $dark|blank .. area|patch|shape|shade|bar|band|arc|semicircle .. bottom|top|side|corner|half of $eye|$sight !
      skin|under|$white|$lid|float*,
      $cannot to? see .. to|on left|right $pause|and|side, blind .. one|left|right side,
      $dark spot|patch|circle .. wherever|whatever .. look ! move|moves|float*
  distortion:
    names: distort*|metamorphopsia|micropsia|macropsia
    signs: >-
      lines|line|edges|frames|doorframes|letters|words|things|objects|everything ..
      wavy|bent|crooked|curved|warped|wiggly|wonky|kinked|bend|curvy,
      wavy|warped|wiggly $sight, $sight wavy|warped, wavy|bent|crooked lines ! flash*|zigzag*|shimmer*|float*,
      things|objects|everything|faces .. smaller|bigger|larger than|in|with|$pause,
      faces|things|objects|everything|images .. stretched|squashed|twisted|deformed|tilted,
      lines|tiles|edges|frames .. not|arent straight,
      look|looks|appear|appears|seem|seems wavy|bent|crooked|warped|wiggly|kinked ! $face|$lid|nose|smile|mouth|$pupil,
      lines|line|edges|frames ... kink|kinks|dip|bend|bends|wave|waves|wobble
  glare:
    names: glare|glares|dazzl* ! anti
    signs: >-
      starburst*, star burst|bursts, blinded by .. $light, headlights .. blind*|bother*,
      streaks|rays from|around .. $light,
      $light .. scatter*|spread*|smear*|streak*|starry,
      $light ... spikes|streaks|rays|starburst*|flare|flares
  halos:
    names: halo|halos|haloes|hallos
    signs: >-
      ring|rings|circle|circles|rainbow|rainbows|glow|aura around|round .. $light|bulbs|lamps|streetlights,
      $light .. ring|rings|rainbow|rainbows|circles ! under, rainbow|colored|coloured ring|rings|circles,
      lamp|lamps|bulb|bulbs|$light .. rainbow|rainbows|ring|rings|halo* on|around|round,
      ring|rings|circle|circles|rainbow|rainbows .. surround*|encircl* .. $light|bulb|bulbs|lamps
  flashes:
    names: >-
      flash|flashes|flashing|flashy of? $light? ! photo|photos|camera|picture|pictures|weld*|$firework, photopsia*,
      f +|and f, f/f
    signs: >-
      zigzag*|scintillat*|sparkles|sparkly|sparkling|shimmer*|kaleidoscop*|strobe|strobing|twinkl*,
      zig zag|zags|zagging, lightning|lightening & $seeing|$eye ! pain, flicker* ~ $light|$sight,
      see|sees|seeing|saw .. stars|sparks|lights ! around|round|halo*|car|at,
      streak|streaks|arc|arcs|spots|dots|specks|bursts|burst|pinpoints|balls|flicker|flickers of .. light,
      jagged .. line|lines|light|lights,
      bright|shiny|silver|colored|coloured|glowing spot|spots|dots|lines|specks & $seeing,
      light|lights .. corner|side|edge of $eye|$sight & $seeing ! $pain,
      spark|sparks|flecks|glints|blips|dots|points|streak|streaks of light,
      flicker|flickers|flickering & $sight ! $lid|twitch*,
      ring|circle|crescent|line|lines|spot|dot|ball|orb|orbs|beam of light & $seeing ! around,
      sparks|stars|lights in $sight, blinking|pulsing|pulsating|dancing|swirling light|lights,
      pinprick|pinpricks|sparkle|dashes|darts|flare|flares|glimmer|glimmers|bolts|bolt of .. light
  floaters:
    names: floater*|floaties|floatie|floatter*|flotter*, f +|and f, f/f
    signs: >-
      cobweb*, cob|spider web|webs, spiderweb*,
      $spot|things|thing|lines|line|strings|threads|shapes|circles|$something|particles|objects|worms|blob|blobs|bubbles|squiggl*
      ... float|floats|floating|drift*|swimming,
      floating .. $spot|things|thing|lines|strings|threads|shapes|particles|objects|$sight|$eye,
      see|sees|seeing|saw .. spots|dots|specks|dot|speck|threads|strings|squiggl*|worms|flies|bugs|gnats|strands|streaks
      ! bright|$white|$cornea|mirror|$lid|red|skin|light,
      see|sees|seeing|saw .. $dark spot|line|lines|thread|string|thing|things|shapes !
      $white|$cornea|mirror|$lid|centre|center|middle,
      spots|dots|specks|dot|speck|squiggl*|threads|strings .. in|across|before $sight|view|front|field !
      bright|blind|blurry|light,
      $dark spot|spots|dot|dots|line|speck ... move|moves|moving|follows|follow,
      black|dark spots|dots|specks & $seeing ! $white|$cornea|$lid|skin|face,
      worm|worms|thread|threads|string|hair|squiggl*|bubble|bubbles|amoeba|cell|cells like? ..
      thing|things|shape|shapes|structure|structures|object|objects & $seeing,
      $spot|line|thread|hair|fly|smudge ... follow|follows|following|moves|moving .. $sight|$eye|look|gaze,
      transparent|translucent .. $spot|lines|circles|threads|strings|things|bubbles|shapes & $seeing,
      shower of .. $spot, like fly|mosquito|gnat|bug .. $sight|front|flying,
      $dark swirl|swirls|streaks|strands|strings|blobs|squiggles|clouds|threads .. $eye|$sight,
      $dark swirl|swirls|streaks|strands|strings|blobs|squiggles|threads & $seeing|$eye,
      $dark|transparent .. bits|strands|stringy|threads|squiggl*|specks|cobweb*|flecks|particles|worms &
      $eye|$seeing|$misty ! $white|$lid|discharge|$enter,
      like .. hair|fly|flies|mosquito|mosquitoes|gnat|gnats|insect|insects|spider|cobweb ...
      brush|swat|wipe|moves|moving|flying|$sight|front,
      $spot|thread|line|thing ... travel*|shifts|darts|along ... $eye|$sight & $seeing|$dark ! $white|$lid,
      $dark spot|spots|dot|dots ... $sight ! centre|center|middle|central|$white|$cornea,
      many|lots|several|few|tiny|small|little|new of? dots|specks|spots & flash*|lightning|$seeing !
      $white|$lid|$cornea|skin|red|face|white|bright,
      $dark cloud|clouds|$spot|particles|$something float|floats|floating|moving,
      particles|things|objects|$spot|circles|bubbles|insects|$something|lines flying|moving & $seeing|black !
      $white|$lid|blur*|double,
      spots|dots|specks|flies|particles before|front|in front? of? $eye & before|front,
      see|sees|seeing .. bubbles|particles|webs|strands|hairs|rings $pause|and|in|when ! $white|$lid|mirror|$light,
      see|sees|seeing .. $dark $spot|particles|circle|circles ! $white|$cornea|mirror|$lid|centre|center|middle|under,
      see|sees|seeing|saw ... lint|spider|web|hair|fly|gnat|mosquito|worm|thread|string|fluff .. in|across|before
      $eye|$sight|front ! mirror|$enter|red
  colour_change:
    names: colour|color blind|blindness|deficiency, colourblind*|colorblind*|dyschromatopsia, red desaturation
    signs: >-
      colours|colors .. faded|washed|dull|duller|dim|dimmer|different|off|wrong|muted|darker|pale|paler|less,
      $cannot to? tell|distinguish*|differentiat*|see|seeing|identify*|recogni* .. colours|colors|colour|color,
      confus* .. colours|colors, poor|reduced|loss|decreased .. colour|color $sight,
      yellow|blue|green|red|pink tint|tinge|tinted & $seeing,
      mix|mixes|mixing|confuse|confuses .. red|reds|green|greens|colours|colors, ishihara,
      $cannot .. red|reds and|from green|greens, colour|color $sight problem|defect|deficiency|test,
      red|reds|colour|color look|looks|seems faded|washed|dull|pale
  night_blindness:
    names: night blind|blindness, nyctalopia
    signs: >-
      $cannot to? see|seeing|drive|driving .. at|in night|dark|dusk|dim|low, $poor|$cannot .. night $sight,
      night $sight .. $poor, $sight .. $poor|blur* .. at|in night|dark|dusk|dim,
      $cannot to? see|seeing .. after sunset|dark, $cannot .. night driving, night driving .. $poor|hard|difficult,
      $poor $sight .. at night, adjust* to dark|darkness,
      $cannot to? see .. when|once|after .. dark, $cannot to? driving|drive at night ! glare|halo*|lights|headlights,
      at|in night|evening|dark|dusk ... $cannot to? see ! glare|headlights
  blur_distance:
    signs: >-
      blur*|$cannot|fuzzy .. far|distance|distances|distant|faraway|blackboard|whiteboard|board &
      blur*|$seeing|read|reading ! so|as,
      far|distance|distant|faraway ... blur*|fuzzy|unclear ! so|as|fine|but,
      $cannot to? read|reading|see|seeing .. signs,
      $cannot to? see|read|reading|seeing .. board|blackboard|whiteboard|tv|television|subtitles,
      long|far distance|away .. $cannot|not|problem,
      $cannot to? copy|copying .. board|blackboard|whiteboard,
      see .. near|close ... but not far|distant|distance
    implies: reduced_vision
  blur_near:
    signs: >-
      blur*|fuzzy .. reading|read|near|close ! far|distance,
      $cannot to? read|reading|see|seeing|focus|focusing .. close|near|nearby|small|fine|print,
      near|close|reading .. blur*|fuzzy, near $sight .. $poor, hold|holding .. further|farther|arms away|length,
      $cannot reading $pause|and, $cannot to? read|reading .. newspaper|book|books|phone|menu|labels,
      up close .. blur*|$misty, small|fine print .. blur*|fuzzy|hard|difficult,
      hold|holding|keep ... far|further|farther|away & read|reading, $cannot to? see|read .. text|messages|labels|texts,
      $cannot to? thread, need|needs|needing reading glasses,
      small|fine print .. impossible|struggle|problem, use|using|need magnifier|magnifying
    implies: reduced_vision
  peripheral_loss:
    names: tunnel $sight
    signs: >-
      $poor|no|narrow* .. peripheral|side $sight|field, peripheral|side $sight|field .. $poor|gone|narrow*|missing,
      through tunnel, $cannot to? see ... sides, $sight narrow*, bump* into things & side|sides|$sight,
      $cannot to? see .. peripheral*|periphery, peripheral $sight .. blur*|$misty
  sight_blackout:
    names: amaurosis, transient|temporary $sight? loss|blindness
    signs: >-
      $sight .. black|blacks|blacked|blacking out,
      $sight ... black|dark|blank|lost|loss ... came|comes|returned|returns back?,
      lost|lose|loss .. $sight ... for .. $brief|seconds|minutes,
      $sight .. black|dark|blank .. for .. $brief|seconds|minutes, went|go|goes blind .. for .. $brief|seconds|minutes,
      $poor of? $sight ... came|comes back
    implies: reduced_vision
  sight_left = cannot_read:
    signs: cant|cannot|unable to? even read
    implies: reduced_vision
  sight_left = shapes_only:
    signs: >-
      only see|sees light|shadows|shapes, see|sees only light|shadows|shapes, completely|totally blind,
      complete|total loss of? $sight, cant|cannot see anything at all
  clears_on_blinking:
    signs: >-
      clear|clears|better|improves|away .. blink|blinking & blur*|$misty,
      blink|blinking .. clear|clears|helps & blur*|$misty
    implies: reduced_vision
  helped_by_lighting:
    signs: need|needs more|brighter|bright light, see|read better in|with bright|good light
  slow_light_recovery:
    signs: long|slow|while|time to adjust|adapt|recover & $light|dark
  vision_onset = gradual:
    signs: gradual*|slowly|progressive*|insidious*, over time, over the years|months, little by little
  vision_onset = sudden:
    signs: sudden*|abrupt*|acute|acutely|instant*|immediate*, woke|awoke up? with|to, out of nowhere|blue, all at once
  vision_persistent, pain_persistent, other_persistent = no:
    signs: >-
      intermittent*|occasional*|sometimes|episodes|episodic|transient|temporar*|periodic*|sporadic*|spells|resolved,
      comes|come|coming|came and|+ goes|go|going|went, on and|+ off, off and|+ on, at times, now and then|again,
      time to time, once in while, went|goes|go|gone away ! not|wont|doesnt|never|hasnt|didnt|will|to|dont,
      lasts|lasted|lasting .. $brief|seconds|minutes, back|returned to normal ! not|never|hasnt
  vision_persistent, pain_persistent, other_persistent = yes:
    signs: >-
      constant*|continuous*|persistent*|persists|permanent*|nonstop|24/7, all the time, all day, non stop,
      not|wont|doesnt|never|hasnt go|goes|going|gone away
  vision_worsening, pain_worsening, other_worsening:
    names: worsen*, getting|got|gotten|gets|becoming|become|grown|growing worse|worst ! when|if|at|with
    signs: >-
      deteriorat*|increasing*|progressive*|progressing|spreading, getting|growing|gotten|got bigger|larger,
      more and more, worse today|now|than
  vision_worsening, pain_worsening, other_worsening = no:
    signs: improving, getting|gotten better ! not|isnt|never|hasnt|no|without|arent|doesnt

  # Pain
  eye_pain = none:
    signs: painless|painlessly, pain free
  eye_pain = unspecified:
    names: $pain @ eye|unsaid, eyeache|eyepain
    signs: >-
      $pain @ white|cornea|pupil|around, $tender @ eye, headache|headaches behind|in $eye, $eye killing me,
      hurts|painful|pain to|when|on blink*, feel|feels bruised @ eye,
      $pain ... goes|going|radiat*|spread*|moves|travels|extends|shoots in|into|to|towards|behind $eye,
      $pain ... and|+|$pause behind $eye,
      $tender @ white,
      $eye pane, pane in $eye
  eye_pain = dull:
    signs: >-
      dull .. $pain @ eye|around|unsaid, ache|aches|aching|achy|achey|throb* $pain? @ eye|around, pressure behind $eye,
      pressure in|around|on $eye !
      high|raised|elevated|normal|test|checked|low|glaucoma|doctor|measured|increased|$number
  eye_pain = sharp:
    signs: >-
      sharp|stabbing|shooting|piercing|pricking|jabbing|stinging .. pain|pains @ eye|around|unsaid,
      $pain .. sharp|stabbing @ eye|around|unsaid, stabbing|pricking @ eye
  eye_pain = bursting:
    signs: $eye ... burst|explode|pop & $as_if|like|going, bursting $pain? @ eye
  eyelid_pain:
    names: $pain|$tender @ lid
    signs: >-
      $pain|$tender @ inner_corner, $tender @ around, sore|painful|hurts to? touch @ around, $pain $swollen @ around
  pain_on_movement:
    names: >-
      $pain .. on|with|when|during|to|while|if .. move|moving|movement|movements|moves|moved|roll|rolling & $eye !
      head|neck|body,
      $pain .. when|on|to|if|while .. look|looking|looks up|down|around|sideways|left|right|side|to ! started|began|at,
      painful eye|ocular movement|movements, move|moving|movement|movements .. $eye .. $pain,
      eye movement|movements .. $pain, $pain ... when|if|while .. move|moving|roll $eye
    implies: eye_pain = unspecified
    signs: >-
      worse|hurts|sore .. look|looking|move|moving|turn|roll .. sides|side|sideways|up|down|around|$eye & $pain !
      head|neck|screen|$light,
      moving|move it|them .. hurts|painful & $eye, worse .. eye movement|movements & $pain,
      look|looking|move|moving|roll|turn up|down|sideways|around|side|sides ... $pain & $eye ! head|neck|$light
  photophobia = mild:
    names: >-
      photophob*|photosensitiv*, sensitiv*|sensative|intoleran* to|of|towards .. $light, $light sensitiv*|intoleran*,
      $light .. hurt|hurts|hurting|bother*|painful|irritates
    signs: >-
      $pain .. in|with|from|by|at|to|under .. $light, $pain ... look|looking|exposed .. $light,
      $cannot to? stand|tolerate|bear|handle|look|face|take .. $light, $light .. makes|make .. worse|$pain,
      bothered by .. $light, $cannot to? open ... in .. $light, sensitiv* to sound|noise and|+ light, avoid* .. $light,
      $light and|+ sound|noise sensitiv*, $light ... they|it hurt|hurts .. $eye,
      scream*|cries|cry|squint* .. in|at .. $light, $light .. too bright|much,
      $light .. unbearable|intolerable|uncomfortable|kills|killing, sensitive to? $light,
      wear|wearing sunglasses indoors|inside, $eye .. sensitive .. $light,
      light|lights .. trigger*|aggravat*|affects|affect, bright .. hurt|hurts|bother*,
      screen|screens hurt|hurts $eye? ! after, everything|things|it too bright, $eye sensitive .. bright*,
      hide|hides|hiding|turn|turns|shies|shield* ... from .. $light, too bright & $eye, $light .. $pain $eye,
      $cannot to? see|go|look .. bright $light, $eye .. sensitive ! touch|$drops|skin|makeup,
      close|closes|closing|shut|shuts $eye .. in .. $light,
      discomfort|irritation|problem .. in|with|from .. bright|sunlight,
      $light ... $eye $pain ! flash*|$seeing, $light .. like knife|knives|daggers|needles,
      cover|covers|covering $eye ... $light, $cannot to? be|stay|sit in .. $light, $eye $pain ... bright*,
      $light .. worse|worsens|irritat*|disturb*|troubl*|harsh & $eye|$pain ! $sight|dim|low,
      sensitiv* .. bright*|$light,
      $light .. hard|difficult|impossible .. tolerate|bear|stand|handle,
      photo sensitiv*|phobia, $light .. give|gives|cause|causes .. $pain,
      not|doesnt|dont like|liking|likes .. $light, dislike*|hate|hates|averse|aversion .. $light
  photophobia = severe:
    signs: >-
      $severe|marked|significant photophob*, $severe|very sensitiv* to .. $light, $severe|very $light sensitiv*,
      cant|cannot|unable to? stand|tolerate|bear .. $light, $cannot to? open ... in .. $light, photophobia + +,
      sit|stay|lie .. dark room
  pain_score:
    signs: >-
      $pain ... $number out? of 10|ten, $pain ... $out_of_ten ! headache|head|va|acuity,
      $out_of_ten .. $pain ! headache|head|va|acuity, pain score|level|scale of|about? $number
  # Severe pain is 7 to 10, all of which the flags treat alike. Mild is 1 to 4 and moderate 4 to 6, and each of those
  # spans a flag's threshold, so they give no score.
  pain_score = 7:
    signs: >-
      $severe sharp|stabbing|throbbing|shooting|burning? eye? pain|pains|ache @ eye|around|unsaid,
      pain $severe @ eye|around|unsaid, agony @ eye|unsaid, extremely|unbearably|terribly painful|sore @ eye|unsaid,
      hurts|hurting like hell|crazy @ eye|unsaid

  # Other symptoms
  red_eye = mild:
    names: >-
      $red @ eye|white, redness @ unsaid, bloodshot|pinkeye|redeye, blood shot,
      conjunctival|conj|ciliary|scleral injection|congestion
    signs: >-
      $red @ unsaid ! $spot|rash|colour|color|green,
      red veins|vessels|lines & $eye|$white, $red @ cornea|inner_corner ! $spot|$lump|reflex,
      $eye .. red in colour|color,
      $white .. bloody, $eye congested|congestion, congestion in|of $eye,
      red nerve|nerves|vein|line|vessel|streak|streaks|veins|capillaries .. $eye|$white,
      $eye ... turn*|become|becomes|became|gets|get|goes|go|went $red ! $lid|skin|face|nose|$spot,
      $eye bloody, read $eye $pause|and
  red_eye = marked:
    signs: >-
      very|really|extremely|so|intensely|severely|super|deep|bright|completely|totally|angry|blood|fiery red|bloodshot @
      eye|white ! $spot,
      $severe|marked|significant|diffuse eye? redness|injection @ eye|white|unsaid, red + +
  red_eye = blood_patch:
    signs: >-
      subconjunctival|subconj|sch hemorrhage|haemorrhage|haem|heme|bleed?,
      burst|broken|popped|ruptured|bust|busted blood? vessel|vessels|vein|capillary|capillaries & $eye|$white,
      blood? vessel|vein .. burst|popped|broke & $eye|$white,
      blood|red|bloody .. $spot|clot|blob @ eye|white ! see|seeing|$sight,
      $spot|pool of .. blood|red @ eye|white ! $cornea, blood on|in $white, red ... patch on|in $white,
      bleeding|bleed @ white, blood in $eye ! $splash|got|$cornea|$pupil|vessel|vessels|patient,
      $white .. filled|full|covered .. blood, bloody $eye,
      $eye full|filled of|with blood
  double_vision:
    names: >-
      double|doubled $sight, diplopia|dv, see|sees|seeing|saw .. double|doubles,
      $sight .. double|doubled|doubles|doubling, double or|and blur* $sight
    signs: >-
      see|sees|seeing|saw two|2 of|images, double|two|ghost image|images, ghosting,
      everything|things|objects|words|letters .. double|doubled|twice,
      second|extra|ghost|shadow|shadowy|duplicate|overlapping|multiple .. image|images & $seeing, two|2 images,
      see|seeing|sees everything|things|objects .. two|twice|2, triple $sight,
      ghost|ghosted|shadowed letters|text|words,
      see|sees|seeing two|2|three|3 or|to? three|3? of them|everything|things, overlapping & $seeing,
      ghost|ghostly|ghosted .. copy|outline|letters|text, see|sees|seeing|saw two|2 .. instead, two two,
      split|splitting .. image|images,
      doubling ! dose, in double|doubles,
      dubble|duble|doble|dual $sight, see|sees|seeing .. as two|2, image|images overlap*,
      splits|split|splitting in|into two|2 ! $lid|lens|$contacts
  squint:
    names: >-
      strabismus|esotropia|exotropia|hypertropia|squint|squints|squinted|crosseyed, cross|crossed|wall eye|eyes|eyed
    signs: >-
      lazy|wandering|turned|drifting|squint eye|eyes,
      $eye .. turn|turns|turning|turned|drift*|wander*|deviat*|point|points|pointing|goes|moves|pulls ..
      in|inward|inwards|out|outward|outwards|outside|inside|nose|side|sideways ! $red|$lid|water*|pain,
      $eye wander*|drift*|cross|crosses|crossed|crossing|deviat*|misalign*|lazy,
      $eye not|arent|dont|isnt align*|straight|together, $eye .. not|dont|doesnt|wont|cant move|moving,
      misalign* .. $eye, $cannot to? move|moving $eye ! $pain, eye? movement|movements .. restricted|limited,
      restricted|limited .. eye movement|movements, deviation .. $eye, sixth|third|fourth|th|rd nerve palsy,
      $eye .. different directions, $eye .. toward|towards .. nose|ear|side|corner, $eye .. off centre|center,
      $eye .. look|looks|looking .. other|another|different way|direction,
      $eye .. not|isnt|arent parallel|centered|centred|level, cockeyed|squinty|squinteye,
      $eye .. not in centre|center|middle|line|position,
      $eye ... goes|moves|turns|slides|rolls to|towards|toward corner|side|nose ! $pain|$spot|float*, squint $eye,
      $eye .. not look|looking|point|pointing .. same|straight,
      turn|cast in $eye,
      crooked|tilted|slanted|askew|skewed|offset @ eye,
      $eye roll|rolls|float|floats|slides|shifts|shifted|drifts in|inward|inwards|out|outward|outwards,
      alignment ~ $eye, think|thinks .. looking elsewhere|somewhere|away,
      $eye .. off towards|toward|to .. inside|outside|side|nose,
      $eye .. towards|toward inside|outside ! $pain|$red|$spot|$lump
  nystagmus:
    names: nystagmus|oscillopsia
    signs: >-
      $eye .. wobbl*|jerk*|shake|shakes|shaking|shaky|jiggl*|oscillat*|vibrat*|dart|darts|darting|dancing ! $lid,
      $eye .. move|moves|moving .. side to side, $eye .. move|moves|moving .. back and forth,
      $eye .. move|moves|moving .. rapidly|uncontrollabl*|involuntar*|constantly|continuously,
      involuntary|uncontrolled|rapid|uncontrollable eye movement|movements, shaky|wobbly|dancing $eye,
      $eye .. flick*|swing*|drift*|go|going .. side to side, $eye .. back and forth,
      $eye .. flicking|quiver*|trembl* ! $lid|twitch*, $eye .. not stay|keep still|steady,
      $eye .. move|moves|moving .. by|on themselves|own|itself, rapid eye movement|movements,
      $eye .. move|moves|moving .. left to|and right, $eye .. continuously|constantly|always|keeps|keep moving|move,
      $eye .. not|never stable|steady|still|fixed ! power|number|pressure|$sight
  lid_lump:
    names: $lump @ lid, stye|styes|sty|sties|stie|chalazi*|hordeol*|xanthelasma
    signs: >-
      $lump @ around, $lump @ eye ! $white|$cornea|eyeball|clear|ball|bubble|growth, white|yellow $spot @ lid,
      a|small|little|tiny|clear blister @ lid, pea|pealike|peanut @ lid
  lid_swelling:
    names: $swollen @ lid|around|eye
    signs: >-
      $swollen @ unsaid & $ocular|$red|itch*, bags under $eye, inflamed|inflammation @ lid, $swollen shut|closed,
      $lid .. big|huge|fat|thick|enlarged ! $lump|$spot|pupil,
      fluid|pouches|bag|bags under|below|beneath $eye, $eye bags, $lid .. twice .. size,
      $swollen ... and|+ $eye $pause|and|since|for
  lid_crusting:
    names: crust*|flak* @ lid|eye|unsaid|inner_corner ! discharge|skin
    signs: >-
      scal*|dandruff|scab*|peeling @ lid, crust*|flak* @ lid,
      crud|debris|gunk|dried|deposits|powder .. lash|lashes|eyelash|eyelashes
  lid_turned:
    names: entropion|ectropion
    signs: >-
      $lid .. turn*|roll*|fold*|flip*|curl* in|inward|inwards|out|outward|outwards|inside !
      lash|lashes|eyelash|eyelashes,
      $lid .. hang*|sag* .. out|outward|outwards|away,
      $lid .. turn*|roll*|fold*|curl* inward|inwards|outward|outwards
  inner_corner_swelling:
    names: $swollen|$lump @ inner_corner, dacryocystitis
  ptosis:
    names: ptosis, droop*|drooop* @ lid|eye|around
    signs: >-
      sag*|drops|dropped|dropping|hang* @ lid, $lid .. lower than, $eye|$lid half closed|shut|open,
      $eye .. smaller than, one eye smaller, $cannot to? lift|raise $lid,
      $lid .. $cannot to? open ! big|$swollen|stuck|morning|$pain|crust*,
      $lid .. falling|falls|closing|closes|covers|covering ! sleep|lash|lashes|eyelashes, lazy $lid,
      $eye|$lid .. not|doesnt|wont|dont open as|fully|completely|properly|all ! $swollen|$pain|morning|$light,
      $lid coming|comes|came|come down, $eye closing|closes automatically|itself|involuntarily
  sunken_eye:
    names: enophthalmos, sunken|sunk|sinking|hollow @ eye
    signs: $eye ... further|farther|deeper|pushed|set back|in & look|looks|sits|appears|seems
  bulging_eye:
    names: proptosis|proptotic|exophthalm*, bulg*|protrud*|protrusion @ eye
    signs: >-
      $eye .. stick*|pop*|push*|coming out|forward|outward ! $as_if|like|water|pus|discharge|$something|blood|stuff,
      $eye ... sticks|stick|sticking|pops|popping|pushed out|forward ! $as_if|like, bug|frog|big|prominent eyes|eyed,
      $eye .. popping|bulging|sticking out ! feel|feels|feeling|felt|$pain|$something|going|will,
      $eye .. bigger|larger than other ! $pupil|$lid|$swollen,
      $eye ... coming|come|comes|came|moving|pushed outward|outwards|forward ! $as_if|water|turn*
  spot_on_white:
    names: pterygi*|pinguecul*
    signs: >-
      $spot|$lump|blister @ white,
      yellow|yellowish|brown|brownish|grey|gray|black|dark|blue .. $spot @ eye !
      $seeing|float*|move|moves|moving|look|$cornea|flash*|new|follow*,
      $lump|blister .. on|in eyeball|eyeballs, $lump|blister .. on|in eye ball,
      growth|growing|bubble|blister|tissue .. on|in|over $eye ! $lid, clear|fleshy|yellow|yellowish $lump|blister @ eye,
      fleshy|yellow|yellowish|pink growth|tissue|patch|$lump & $pupil|$cornea|$white,
      $spot on $eye ! $seeing|float*|white|red|blood|blind|$lid|$cornea,
      mole|freckle|nevus|naevus @ eye ! back|retina|under|near,
      yellow|yellowish|raised|fleshy .. thing|$lump|$spot|area beside|next|near|by|close to? $cornea
  conjunctival_swelling:
    names: chemosis|chemotic, $swollen @ white
    signs: >-
      jelly|gel|jello like? @ white, jelly|jello like? @ eye, $swollen .. eyeball, eyeball .. $swollen,
      fluid|water|watery .. bubble|blister|sac @ white, bubble|blister|sac of fluid @ white|eye
  spot_on_cornea:
    names: corneal ulcer|infiltrate|opacity
    signs: >-
      white|whitish|grey|gray|cloudy .. $spot|$lump @ cornea|pupil, white|whitish $spot @ eye ! $seeing|$lid|float*,
      ulcer @ cornea|eye, $spot @ cornea ! dark|black|brown|red
  cloudy_cornea:
    names: $misty|opaque|steamy @ cornea, corneal edema|oedema|haze
    signs: >-
      $eye look|looks|looked|appears $misty|glazed|opaque,
      $eye look|looks|looked|appears ... $misty|bluish ! $sight|see|things,
      white|cloudy|milky|grey|gray|bluish film|layer|coating|haze over|on|covering .. $eye|$cornea ! $seeing|like
  white_pupil:
    names: >-
      leukocoria|leucocoria, white|whitish|$misty|grey|gray pupil|pupils, pupil|pupils white|whitish|$misty|grey|gray
    signs: >-
      white|yellow|whitish reflex|reflection|glow|glint & $eye|$pupil, pupil ... white ! $spot|part,
      $eye|pupil glow*|shines white, absent|no red reflex, $eye .. white .. photo|photos|picture|pictures|flash,
      photo|photos|picture|pictures ... $eye .. white, white .. centre|center|middle of $eye
  unequal_pupils:
    names: anisocoria, unequal|uneven|irregular|different|asymmetric* size|sizes|sized? @ pupil
    signs: >-
      bigger|larger|smaller|enlarged|blown|oval|peaked|misshapen|teardrop @ pupil ! both|pupils,
      dilated|fixed @ pupil ! both|pupils|drops|exam|doctor, pupil|pupils ... than other, pupils not|arent same|equal,
      one .. pupil|pupils .. bigger|larger|smaller|dilated|enlarged|big|large|small,
      pupil|pupils .. different|uneven|unequal, pupil .. big|large|huge|small|tiny,
      pupils .. not|dont|arent match|matching|even
  unequal_pupils = no:
    signs: pupils equal, perrla|perla|perl|pearl
  blood_in_eye:
    names: hyphema|hyphaema
    signs: blood @ cornea|pupil ! vessel|vessels, blood .. anterior chamber, level|pool of blood ... front
  dryness:
    names: dry|dryness|drier|dried|drying @ eye, dryness @ unsaid
    signs: >-
      dry @ unsaid & $eye|gritty|itch*|burning|$red, chronic dry eye|eyes, lack of tears|moisture,
      no tears & $eye ! retina|retinal|holes,
      no|without moisture|lubrication & $eye,
      parched|dehydrated @ eye,
      dry mouth|skin|throat|nose and|+ $eye, not|dont|doesnt|cant produc*|make|making .. tears
  stinging:
    names: sting|stings|stinging|stingy|smarting @ eye|lid|around|white|unsaid
    signs: stung @ eye ! bee|wasp|insect
  burning:
    names: >-
      burn|burns @ eye|lid|white ! $firework|$hot|chemical|chem|degree|flash|fire|sustained|thermal,
      burning @ eye|lid|white|unsaid|around
    signs: >-
      burned|burnt @ eye ! $firework|$hot|fire, $eye on fire,
      burns|burn @ unsaid & $eye ! $firework|$hot|chemical|chem|degree|flash|fire, eyes|eye burn|burns|burning,
      peppery|pepperish @ eye|unsaid,
      $eye feel|feels|feeling hot, heat in|from $eye
  eye_fatigue:
    names: >-
      eyestrain|asthenopia, strain|strained|straining|strains|tired|tiredness|tire|tires|fatigue|fatigued @ eye ! im|am|hes|shes|when
    signs: >-
      eye|eyes strain|fatigue|tired|strained, tired eye|eyes,
      $eye .. $pain .. after|when|while|from .. reading|screen|screens|computer|studying,
      exhausted|weary|worn @ eye,
      $eye ... and|+ tired|strained|fatigued ! im|am|i, stress|strain|straining on|in|to $eye, $eye stressed|stress,
      sleepy|drained|overworked @ eye ! im|am|i|he|she|looks|look
  itching:
    names: itch*|pruritus|pruritis @ eye|lid|around|white|inner_corner|unsaid
    signs: >-
      keeps|keep|constantly|always|want|urge|been to? scratching|scratch it|them|at|$eye & $eye,
      $eye scratch|scratches|scratching me, ich|iching|ichy|itchin|etching|itchng @ eye|lid|around,
      feel|feels like scratching|rubbing $eye
  gritty:
    names: >-
      gritty|grittiness|fbs, foreign body|object sensation|sens|feeling, fb sensation|sens|feeling,
      sensation|feeling of foreign body
    signs: >-
      scratchy|sandy|grainy|scratchiness @ eye|lid|unsaid ! $sight,
      $as_if ... $something|$debris|foreign ... in|inside|under|on|into|stuck|poking|scratching|rubbing
      $eye|$lid|it|there|them ! $seeing|pressing|pushing|pulling,
      feel|feels|felt|thinks|think|feeling $something .. in|into|inside? $eye ! hit,
      feel|feels|felt|feeling $debris in|inside? $eye, $eye ... $as_if .. sand|grit|sandpaper|gravel|dust|glass,
      $as_if .. $something|$debris stuck|in|inside & $eye ! throat|ear,
      feel|feels|felt it .. under|in|inside|there|moving|scratching & $eye|$lid !
      $pain|pressure|pulse|twitch*|throb*|$lump|head,
      full of sand|grit, feels|feel|felt like $debris|$something $eye, like sand|sandpaper|grit|gravel & $eye,
      $something .. rubbing|scratching|poking .. $eye, pricking|poking|scratching|rough feeling|sensation & $eye,
      feel it .. blink|blinking,
      sensation|feeling of fb,
      like having|theres|got .. $debris|$something in|inside & $eye,
      feel|feels|felt like it .. in there|$eye, irritation .. like .. $debris,
      $something in|inside $eye ... nothing|cant, foreign body .. feel*, feel* .. foreign body,
      $debris in $eye feeling|sensation, seems .. $something .. in|inside $eye,
      like .. eyelash|lash|hair|grain .. stuck|caught|trapped
  discharge:
    names: >-
      discharg*|drainage|draining|d/c|pus|puss|purulent|mucopurulent|mucus|mucous|secretion* @
      eye|lid|unsaid|inner_corner|white|around
    signs: >-
      goo|gooey|goop*|gunk*|gunge|gungy|sticky|stickiness|ooz*|matter|matted|mattering|boogers|slime|slimy|gummy|gummed|muck|mucky|rheum
      @ eye|lid|inner_corner,
      goo|goop*|gunk*|sticky|ooz* @ unsaid & $eye|$red,
      stuck|glued|sealed|crusted|matted|stick|sticks|sticking shut|together|closed ! $glue,
      yellow|green|yellowish|greenish|white stuff|fluid|liquid|substance|material & $ocular,
      crusty|crusted|crusting .. discharge,
      stuck|glued .. morning|mornings|waking & $eye ! $something|$debris|$contacts,
      $cannot to? open ... stuck|glued|sticky,
      boogers|booger|gunk*|goop*|goo|gunge|pus & $ocular ! nose|ear|tooth|throat,
      yellow|yellowish|green|greenish|white|whitish|sticky .. comes|coming|come out|from & $eye ! nose|ear,
      white|yellow|yellowish|sticky dirt|gunk|matter|deposit|deposits|residue & $ocular ! $lump|$white,
      green|yellow goo|gunk|gunge|goop, sleep|sleepies in $eye ! no|cant, dirt|muck comes|coming .. $eye
  watering:
    names: >-
      watery|watering|teary|tearing|waters|watered|weepy|weeping|streaming @ eye|lid|unsaid|around|inner_corner|white,
      epiphora|lacrimation, watery|clear discharge|drainage @ eye|unsaid
    signs: >-
      eye|eyes water|tear|tears|run|runs|running|runny|leak|leaks|leaking ! with|hit|splash*|rins*|wash*,
      runny|running|leaky|leaking eye|eyes, tears .. coming|come|comes|running|flow*|rolling|falling|pour*|stream*,
      excess*|constant|continuous|lot|lots of? tears,
      water|fluid .. coming|comes|come|running|flow*|leak*|drip* .. from|out .. $eye,
      and|+|$pause water $pause|and|a|constantly|all & $eye ! wash*|rins*|soap|salt|flush*, tears from|in $eye,
      tear|tears up, and|+|with tears, pouring|streaming|running|filled|fill|filling|full with|of water|tears & $eye,
      stop running|crying & $eye, $eye .. wet|moist|teared,
      tears & $eye ! cry|crying|cried|artificial|drops|retina|retinal|no|refresh|natural,
      water .. from $eye ! wash*|rins*,
      $eye .. and|+|$pause water|tear|tears|run|weep ! wash*|rins*|flush*|soap|splash*,
      they|it water|tear|run|waters|tears & $eye ! wash*|rins*, water|tear a lot & $eye, $eye .. weep|weeps,
      tear|water production|flow,
      water .. coming|comes|come|running|flows|flowing|oozing|falling|dripping & $eye ! wash*|rins*|nose|shower|pool,
      bring|brings|bringing out water|tears, it|they|$eye streams|stream|drips, water discharge|discharges @ eye|unsaid,
      pouring|streaming|leaking|dripping|producing|shedding|sheds|discharging|releasing water|tears & $eye,
      water in $eye $pause|and ! got|splash*|put|wash*|rins*,
      stop leaking|dripping|streaming & $eye, water coming|comes ! wash*|rins*|nose|ear|mouth|shower|tap,
      runny|running nose and|+ $eye $pause|and, $eye crying|drains|draining by|water|tears
  nausea:
    names: nausea|nauseous|nauseated|nauseas|nausious|nauseating|queasy|n/v, n +|and v, feel|feels|feeling|felt sick
    signs: >-
      vomit*|emesis|puk*|retching, throw|throws|throwing|threw|thrown up, sick to stomach, been sick ! for|since|with,
      and|+|$pause|then was sick $pause|and|twice|once|times, felt|feel|feeling like throwing|puking,
      upset|queasy stomach
  headache = mild:
    names: headache*|ha|h/a|cephalgia|headach*|hedache*, head ache|aches|pain|pains, $pain @ head
    signs: >-
      $pain|pounding @ forehead|temple ! blister*|rash|$lump|touch,
      pounding|pressure|heaviness|splitting|banging @ head,
      a|with|having|getting|get|got|and|+ migraine|migraines !
      ocular|visual|history|diagnosed|could|thought|think|said|told|aura|retinal|is,
      migraine headache|headaches, headache|headaches behind|in $eye,
      head .. hurts|hurt|hurting|aches|aching|throb*|pounding|pounds|paining @ head,
      tension|cluster|sinus headache|headaches,
      migraine|migraines .. now|today|daily|every|lately|since,
      $pain ... into|to|through .. $head|$temple ! back|comes|came,
      have|get|gets|has|suffer|suffers|suffering from? migraines|migraine !
      ocular|visual|history|could|thought|think|said|told|retinal|might|never|if,
      and|+ head also|too & $pain, head and|+ $eye & $pain, head heavy|heaviness, heavy head,
      headech|headack|headake|hedake|headeache|hadache|headche|headace,
      frequent|terrible|bad|constant|daily|chronic|severe migraine|migraines,
      head .. burst|bursting|explode|exploding|split
  headache = severe:
    signs: >-
      $severe|pounding|killer .. headache*|ha|h/a|migraine|migraines, $severe .. $pain @ head|forehead|temple,
      headache* $severe, $severe head ache|aches, thunderclap, head splitting|exploding|killing,
      headache* ... 7/10|8/10|9/10|10/10, headache* ... worst, headache* .. $severe ! not|isnt|never
  fever:
    names: fever|fevers|feverish|febrile|pyrexi*, high|a temperature|temp
    signs: >-
      temp|temperature of? $high_temperature, having|running|has|have|had|with temperature|temp ! normal|room|body|no
  fever = no:
    signs: afebrile|apyrexial
  jaw_or_scalp_pain:
    names: jaw claudication
    signs: >-
      $pain|tired|tires|cramp* @ jaw & chew*|eat|eating|$temple, $tender|sensitive @ temple,
      $pain .. when|on|while|with .. chew*, scalp .. $pain, sore|painful scalp, $pain ... brush*|comb* hair,
      temple|temples .. sore|painful .. touch, jaw pain|ache
  stroke_signs:
    names: >-
      stroke|neuro|neurological signs|symptoms|deficit|deficits ! could|is|are|worried|these,
      signs|symptoms of stroke ! could|is|are|worried|these, focal neuro*, fast positive|+ve
    signs: >-
      weak|weakness|numb|numbness|numbed|paraly*|limp|dead|useless|clumsy|clumsiness|wkness|uncoordinated @ limb, numb|numbness|numbed @ face ! $hit|dentist,
      weakness|numb|numbness|paraly* .. one|left|right|l|r side|sided, weak .. one|left|right|l|r side|sided ! $sight,
      left|right|one|l|r side|sided .. weak|weakness|numb|numbness|paraly*,
      hemipar*|hemipleg*|dysarthri*|aphasi*|dysphasi*, slur|slurs|slurred|slurring|slurry|garbled,
      speech .. $poor|difficult*|problem|problems|funny|strange|jumbled|off|thick,
      $cannot to? speak|speaking|talk|talking|speech ! people|doctor|english|anyone|shy, $cannot to? find|finding|get|getting|form|forming words,
      words .. wrong|jumbled|muddled|mixed ! read|reading|page,
      $cannot to? move|lift|raise|feel|use|moving|lifting arm|leg|hand|arms|legs,
      lost|loss|no|losing of? feeling|sensation|strength|power|use in|of|on $limb,
      confusion|disorient*|incoherent|unresponsive|drowsy|drowsiness ! about|sorry|colours|colors|drops|pills,
      became|become|becomes|seems|seemed|acting|got|gets|getting|hes|shes|is|and|+ confused !
      about|what|why|whether|if|as|worried|by|colours|colors,
      $cannot to? wake|rouse ! up, not making sense ! doctor|about, having stroke ! could|am|was|if|think|afraid|scared|worried,
      face|mouth .. droop*|dropped & sudden*, dragging leg|foot,
      words|speech .. not|werent|wont|wouldnt|didnt|dont come|coming|make|making|clear,
      hand|arm|leg .. dropping|gave|giving|heavy|dragging|drags ! pain, $cannot to? understand .. saying|speech|said,
      talking nonsense|gibberish|funny, $cannot to? grip|stand|walk & weak|weakness|side|numb ! $light|$pain,
      no|lost|reduced|decreased feeling|sensation .. face|side, lethargic|lethargy & $head,
      $cannot to? remember|recognise|recognize .. name|names|where|family, mixing|mixes|muddling|jumbling up? words,
      arm|leg|hand .. heavy, side .. went|gone|goes|feels dead|numb|weak, very|really|so|suddenly|seems|became muddled,
      very|suddenly|increasingly confused ! im|am|about|what,
      doesnt|not|didnt know|recognise|recognize .. where|who|day .. is ! i|we|doctor,
      numb|numbness|weakness|paraly* ... left|right|one|whole|entire side ! $eye|head|eyelid,
      weak ... left|right|one|whole|entire side ! $eye|$sight|head|eyelid,
      no|lost|loss|losing of? strength|power|control & $limb ! glasses|lens|$sight|diabetes|sugar|birth,
      $cannot to? wake|rouse|awaken ! i|im|morning|mornings,
      very|unusually|abnormally|excessively sleepy & he|she|hes|shes,
      felt|feel|feeling|was|been confused ! about|what|why|whether|which|if|as|by|regarding,
      mouth|face .. pulled|twisted|deviated|drawn .. side, walking like drunk,
      hand|arm|leg .. not|wont|wouldnt|doesnt|didnt work|working|move|moving,
      suffered|had|having mini? stroke today|yesterday|tonight, lost speech, loss of speech,
      $limb .. fall|falls|fell|going|goes|went asleep|dead,
      difficulty|trouble|problems|unable to? walk|walking & speech|numb*|weak*|$face, memory loss & sudden*,
      numbness @ unsaid, numb|numbness .. lip|lips|tongue|mouth|body ! dentist, muscle|muscular|limb weakness ! $eye,
      altered|reduced|decreased|impaired mental|consciousness|alertness, reduced|decreased|altered sensation|power|strength .. $limb,
      feeling|sensation .. reduced|lost .. $limb|$face,
      ataxi*|stupor*|obtunded|somnolen*|delirious|delirium|paresis|paralyzed|paralysed ! $eye|$lid|$face|nerve|muscle,
      sound|sounds|sounded|talking|talks|speaking .. drunk, word finding,
      mumbl*|babbl*|gibberish|rambling|nonsensical ! sorry|apolog*, pronator|arm drift,
      hemisens*|hemianesth*|hemianaesth*|hemineglect|monopar*|monopleg*|quadripar*|parapar*|paraplegi*|encephalopath*,
      ams|comatose|unrousable|unarousable|semiconscious|lethargic ! im|am|feel|feeling,
      gcs 3|4|5|6|7|8|9|10|11|12|13|14, $pause|with confused $pause|and ! im|am|i, change|changes .. mental status,
      mental status change|changes, slow to answer|respond,
      speech .. slow|slowed|affected|unclear|muddled|disturbance|change|changes|changed|went|gone|deficit,
      difficult*|disturbance|impaired|abnormal|unclear .. speech, sensory|motor loss|deficit|deficits|weakness,
      loss|lost of? sensation|feeling|movement ... $limb|$face|side ! $eye,
      $cannot to? move|feel|lift|use .. side ! $eye|$lid,
      side .. not|isnt|stopped|wont work|working|move|moving ! $eye|$lid,
      $cannot to? hold|grip|lift|raise ... $limb ! $pain|$eye|$lid|phone|book,
      $cannot to? say|pronounce|name .. words|word|name|anything|things, $cannot to? keep|stay .. awake ! i|im,
      $limb .. gave|gives|giving way|out, dragging|drags|drag .. leg|foot,
      not|stopped speaking|talking|responding ! to|about|$drops,
      doesnt|not|didnt|cant recognise|recognize|recognising|recognizing me|us|anyone|family,
      paralytic|paralysis attack ! had|ago|past|years, acute|suspected|query stroke|cva,
      speak*|talk*|said|says|saying|speech|words ... no|not|didnt|doesnt make|making|made? sense ! doctor|dr|i|me,
      made|makes|making no sense & speak*|talk*|speech|words,
      $limb ... $cannot to? hold|grip|lift|write|move|control ! $pain|$eye,
      $limb .. numb|numbness|weak|weakness|paraly*, numb|numbness|weakness|paraly* .. $limb,
      numb|numbness .. $face ! $hit|dentist, lose|loses|losing|lost .. coordination, cva|stroke .. dx,
      dx .. cva|stroke|tia,
      floppy|flaccid|lifeless|hangs|hanging|wk @ limb ! baby|$number,
      side|half of $kin? body ... weak|numb|dead|floppy|heavy|limp|paraly*, $cannot to? arouse,
      say|speak|talk ... nothing|no words? came|comes|coming out, $cannot to? name|naming objects|things,
      could|can not name|speak|talk|say ! $sight|doctor|if|whether|for|that,
      arm|leg|sided wk,
      $cannot ... form|find|think of? words, heaviness @ limb,
      increasing|increased|excessive|worsening sleepiness|lethargy,
      slur* speech, speech slur*, using|uses|saying|says wrong words
  facial_droop:
    names: >-
      facial droop*|palsy|weakness|paralysis, droop*|sag*|paraly*|lopsided|dropped|weak|weakness @ face,
      bells|bell palsy
    signs: >-
      mouth|smile|lip .. droop*|crooked|lopsided|uneven|pulls|deviat*|twisted, droop*|crooked|lopsided .. mouth|smile,
      $cannot to? fully|completely? close|closing|shut|blink $eye|$lid ! $swollen|$pain,
      $eye|$lid wont|doesnt|not|cant|cannot fully? close|closing|shut|blink ! $swollen, lagophthalmos
  forehead_rash:
    names: rash|rashes|blister*|vesic*|shingles|zoster @ forehead|temple
    signs: >-
      blister*|vesic*|shingles|zoster|sores @ lid|around|face|head,
      rash @ lid|around|face & $pain|blister*|burning|tingl*, blister*|vesic*|shingles .. nose, hzo,
      zoster ophthalmicus
  lashes_rubbing:
    names: trichiasis
    signs: >-
      lash|lashes|eyelash|eyelashes .. rub*|poking|scratching|touching|inward|inwards|ingrow*,
      ingrow* lash|lashes|eyelash|eyelashes
  lid_twitch:
    names: twitch*|flutter*|spasm*|quiver* @ lid|eye|around|unsaid, myokymia|blepharospasm
    signs: flicker*|jump* @ lid
  lid_swollen_shut:
    signs: $swollen shut|closed, $swollen ... $cannot to? open
    implies: lid_swelling
  cut_lid:
    names: cut|cuts|lacerat*|lac|torn|gash|split @ lid
  bleeding_from_eye:
    signs: bleeding|blood coming|dripping|running? out? from|of $eye ! $white, $eye bleeding|bleeds|bled
  profuse_pus:
    signs: copious|profuse|pouring .. pus|discharge, pus|discharge .. pouring
    implies: discharge
  thunderclap:
    names: thunderclap
    signs: sudden* .. $severe headache, worst headache, headache .. within seconds|minutes
    implies: headache = severe
  stiff_neck:
    names: stiff|stiffness|rigid*|$pain @ neck
  fainting:
    names: >-
      fainted|fainting|syncop*|loc|unconscious|seizure|convuls*,
      passed|pass|passing|knocked|blacked out ! $sight|going|like|might|almost|nearly, loss|lost of? consciousness
  dizziness:
    names: dizz*|vertigo|lightheaded*|giddy|giddiness|unsteady|woozy, light headed|headedness
    signs: off balance, loss|lost|losing of? balance, room .. spinning|spins
  tingling_limbs:
    names: tingl*|paresthesi*|paraesthesi* @ limb
    signs: pins and|+ needles ! $eye
  trouble_swallowing:
    signs: >-
      $cannot to? swallow*|breath*, dysphagia|breathless*|sob|dyspn*, short|shortness of breath,
      throat .. $swollen|closing
  rash_or_mouth_ulcers:
    signs: ulcer|ulcers|sores|blisters ~ mouth|lips, rash .. spreading|body|everywhere, widespread|spreading rash
  unwell_child:
    signs: floppy|inconsolable|listless, not|wont|stopped feeding|feed
  usual_migraine:
    signs: usual|typical|normal|regular migraine|migraines|aura ! not|unlike|different|isnt
  double_vision_cover = goes:
    signs: binocular, goes|disappears|stops|resolves .. cover*|clos* one|either eye, with both eyes open
  double_vision_cover = stays:
    signs: monocular diplopia|double, even|still .. one eye closed|covered|shut
