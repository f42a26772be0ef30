# How answers are put in Spanish, by patients and in notes. Model-written; not reviewed by clinicians or translators.
# docs/complaints.md explains the notation. Accents and capitals make no difference.

cues:
  small: >-
    el|la|los|las|un|una|unos|unas|mi|mis|su|sus|me|se|le|les|lo|nos|este|ese|esa|estos|ambos|ambas|cada|propio,
    es|son|esta|estan|estoy|estaba|estaban|era|fue|sido|estado|ha|han|he|habia|tengo|tiene|tienen|tenia|tenido,
    tuve|tuvo|traigo|trae|ando|anda,
    siento|siente|sienten|sentia|senti|sentido|noto|nota|puso|pone|ponen|pusieron|puesto|volvio|vuelto|quedo|queda,
    sigue|siguen|parece|parecen,
    muy|mucho|mucha|muchos|muchas|muchisimo|bastante|poco|poquito|algo|tan|mas|todo|toda|tambien|siempre|casi|ya,
    demasiado|medio|super|totalmente|completamente,
    derecho|derecha|izquierdo|izquierda|izq|izdo|der|dcho|superior|inferior|accidentalmente|directamente,
    constantemente
  link: en|de|del|a|al|por|sobre|dentro|detras|atras|alrededor|debajo|bajo|encima|cerca|hacia|con
  and: y|e|+|con|ademas
  or: o|u|ni|tampoco
  stop: pero|aunque|sino|solo|solamente|excepto|salvo|porque|pues, sin embargo, ya que, acude|consulta por
  subject: yo|ella|me|se|le|mi|mis|tengo|tiene|veo|ve|siento|estoy|hay|ahora|luego|cuando|despues|desde|paciente
  now: ahora|hoy|actualmente|ultimamente|ahorita, esta manana|vez|semana
  new: nuevo|nueva|nuevos|nuevas|ahora|hoy|repentin*, de repente|pronto
  still: desde|todavia|aun|sigue|siguen|sigo|continua|persiste, otra vez, de nuevo
  verb: es|son|esta|estan|estaba|se|me|le|tiene|parece
  refers_back: el|lo|los|esta|estan|me|le|se|este|ese
  abbreviation: dr|dra|sr|sra|izq|der|dcho|izdo|aprox|pte|ej
  ocular: $eye, $lid, $around, $white, $cornea, $pupil, $inner_corner
  sight: vista|vision|visual|av, agudeza visual?
  ignore: >-
    presion arterial|alta|baja, analisis de sangre, tos|boca|piel seca, vino rojo, globulos rojos|blancos,
    acido folico|urico|hialuronico|valproico, lagrimas artificiales, gotas para|de $eye, sombra|sombras de ojos,
    cortina de bano|ducha, fiebre del heno, perdida de peso|pelo|cabello|memoria|apetito, golpe de calor, de golpe,
    fondo de ojo, secrecion nasal|vaginal, punto de vista, tal cual, a pie
  clinical: >-
    irrita*, molest*,
    conjuntivitis|queratitis|blefaritis|escleritis|neuritis|celulitis|queratocono|astigmatismo|ambliopia|presbicia,
    infecc*, infectad*, ulcera*, moreton*, hematoma*, ojo morado, herida*, lesion*, trauma*, fractura*, sangr*,
    hemorragia*, migrana*, aura, tumor*, aneurisma, derrame|ictus|embolia|acv, esclerosis, paralisis, debilidad,
    hormigueo*, ojeras, ampolla*, herpes, retina, macula, nervio optico, antibiotico*,
    latanoprost|timolol|tobramicina|cloranfenicol, $pain, $swollen, $lump
  denial: no|sin|nunca|jamas|ni|tampoco|ningun|ninguna, nada|ausencia de
  list_denial: niega|niego|negativo, no refiere|presenta, sin signos|sintomas|antecedentes de
  denial_after: no|ninguno|ninguna|nada|ausente|negativo|negativa
  not_denial: >-
    no solo|se|mucho|muy|tanto|tan|siempre|mejora|mejoro|para|paran|deja|dejan|aguanto|soporto|quita|cede, ya no,
    sin embargo|querer|motivo|razon|parar|mejoria, no estoy segur*, nunca|jamas|no ... asi|antes|tan|tanto|igual, o no,
    si no, no hay|pasa .. sin
  carries: >-
    ningun|ninguna|otro|otra|otros|nada|hay|veo|ve|visto|notado|presenta|refiere|signos|sintomas|antecedentes,
    reciente|nuevo|nuevos|uso|usa|llevo|lleva|tomo|toma|sale|que|si|sensacion|ocular|problemas
  qualifier: >-
    hasta|antes|inicialmente|cuando|mientras|ayer|anoche|normalmente|luego|despues, al principio, en reposo,
    con gafas|lentes|anteojos
  doubt: no se|sabe|sabemos|recuerdo si, no estoy|esta|estamos segur* de? si|que, no creo que
  fear: >-
    y si, en caso de, riesgo|peligro de, para evitar|prevenir, miedo|temor de|a|que, temo, preocupa que|quedar*|perder,
    puedo|podria|puede|voy|va a? quedar*|perder|causar|provocar|dar, no quiero, lei que, efectos secundarios,
    si aparece|aparecen|noto|nota|llego
  suspicion: >-
    sera|seria|quiza|quizas|posible|posiblemente|sospecha|descartar|preocupa|creo|pienso, puede|podria ser, tal vez,
    antecedentes familiares, van|va a operar*, quiero|necesito|necesita
  past: >-
    antes, en el pasado, antecedente|antecedentes|ap|historia de?, previo|previa|antiguo|antigua,
    de nino|nina|pequeno|pequena|joven|chico|chica, cuando era, en la infancia, ya no,
    tuve|tuvo .. hace $number? ano|anos, hace $number? ano|anos tuve|tuvo, ano pasado tuve|tuvo, solia
  not_past: ya no .. veo|ve|puedo|puede|aguanto|soporto|leo, antes de, $unit antes
  self: yo|me|tengo|veo|siento|estoy|tuve|puedo|soy, mi|mis $body
  not_self: >-
    me preocupa|dijo|dice|dijeron|pregunto|parece|puede|gustaria|di, estoy preocupad*|asustad*,
    tengo miedo|duda|dudas|pregunta, le veo, veo que, puedo hacer|darle|ponerle
  relative: mi|mis|nuestro|nuestra $kin, tengo un|una hijo|hija|bebe|nino|nina
  bystander: su? madre|padre|hermano|hermana|esposo|esposa|abuelo|abuela|padres tiene|tienen|tuvo|padece|con
  kin: $male_kin, $female_kin, bebe|hijos|pareja|amigo|amiga|primo|prima|padres|vecino|vecina|companero|companera
  third: ella|le, su|sus $body
  left: $ocular|$sight|lado izquierdo|izquierda|izq|izdo, oi, el|del|al izquierdo
  right: $ocular|$sight|lado derecho|derecha|der|dcho, od, el|del|al derecho
  both: ojos|ojitos|parpados|bilateral|ao, ambos $ocular?, los dos $ocular
  one: un|uno solo|de? $eye, unilateral
  other_eye: otro ojo, ojo bueno|sano
  duration: >-
    hace|desde|llevo|lleva|durante|por|ultimos|ultimas hace? $about? $length, hace|desde $about? $brief,
    $length de evolucion?, $length con|atras, $time, hace|desde|llevo|lleva hace? $plural, $length $pause
  not_duration: >-
    dura|duran|duro|duraba $about? $length|$brief, cada|en $length|$brief, $length|veces al dia,
    $length de edad|embarazo|nacido|nacida, $kin de $length, tengo|tiene $number anos
  onset: empez*|empiez*|comenz*|inicio|desde|llevo|lleva|asi|esto|paso|evolucion|aparec*
  plural: minutos|horas|dias|semanas|meses|anos
  change: >-
    repentin*|subit*|bruscamente|aumentado|aumentaron|aparecieron|desperte|desperto, de repente|pronto|golpe,
    mucho peor|mas
  accident: $enter|$splash|$hit|puse|puso|pusieron|dio|toco|lanzaron|tiraron .. en|al|a|dentro $eye_area
  cause: >-
    $chemical, $debris, $pointed, $firework, $fast_work, $hot, $body_fluid, agua|rama|dedo|pelota|balon|puno|codo,
    punetazo|pelotazo|balonazo|codazo|patada|cabezazo
  definite: este|esta|estos|estas|mi|mis

numbers:
  0.5: media
  1: un|una|uno
  2: dos, un par de
  3: tres|unos|unas|pocos|algunos|algunas
  4: cuatro|varios|varias
  5: cinco|muchos|muchas
  6: seis
  7: siete
  8: ocho
  9: nueve
  10: diez
  12: doce
  15: quince
  20: veinte
  30: treinta
  40: cuarenta
  50: cincuenta
  60: sesenta
  70: setenta
  80: ochenta

# In days.
units:
  0.00001: segundo|segundos
  0.0007: minuto|minutos|min
  0.041667: hora|horas|h|hs|hrs
  1: dia|dias|d
  7: semana|semanas|sem
  30.417: mes|meses|mesecitos
  365: ano|anos|anitos

# In days ago.
times:
  0.02: ahora mismo, hace un momento|rato, acaba|acabo de
  0.3: hoy|anoche, esta manana|tarde|noche|madrugada
  1: ayer
  2: anteayer|antier, antes de ayer
  4: el lunes|martes|miercoles|jueves|viernes|sabado|domingo, esta semana, otro dia
  7: semana pasada
  30: mes pasado
  365: >-
    ano pasado, desde nino|nina|pequeno|pequena|siempre|nacimiento|infancia, desde que nacio|naci, de nacimiento,
    toda vida, mucho tiempo, cronico|cronica

# Spellings that are mistaken for one another, replaced in this order before words are compared.
same_sound: {ch: x, h: "", v: b, z: s, ce: se, ci: si, ll: y, qu: k, c: k, ge: je, gi: ji, rr: r}

sites:
  inner_corner: >-
    lagrimal|lacrimal, entre $eye y nariz, entre nariz y $eye, esquina|angulo|canto interna|interno|interior del? $eye?
  white: blanco del|de $eye, parte blanca del|de? $eye?, esclera|esclerotica|conjuntiva|conjuntival
  cornea: cornea|corneal|iris, parte de? color|negra|oscura|coloreada del? $eye?
  pupil: pupila|pupilas, nina del $eye
  lid: parpado|parpados|palpebral|pestana|pestanas, parpado del $eye
  around: >-
    alrededor|debajo|bajo|encima|arriba|cerca del|de? $eye, periocular|periorbitario|periorbitaria|orbita|ceja|cejas
  eye: ojo|ojos|ojito|ojitos|ocular|oculares|od|oi|ao, globo ocular
  temple: sien|sienes, cuero cabelludo
  forehead: frente
  head: cabeza|cefalea|migrana|jaqueca|craneo|nuca
  jaw: mandibula|quijada
  face: cara|rostro|facial|mejilla|pomulo, lado|mitad de cara
  neck: cuello
  limb: brazo|brazos|pierna|piernas|mano|manos|pie|pies|dedos|extremidades, lado|mitad del cuerpo, medio cuerpo
  elsewhere: >-
    pecho|estomago|barriga|panza|abdomen|abdominal|espalda|hombro|hombros|rodilla|rodillas|cadera|articulaciones,
    musculos|tobillos|oido|oidos|oreja,
    garganta|nariz|boca|labio|labios|lengua|diente|dientes|muela|muelas|piel|cuerpo|rinon|rinones|orinar|corazon

words:
  about: como|aproximadamente|casi|unos|unas|ya, mas de
  length: $number o|a? $number? hora|horas|h|hs|hrs|dia|dias|d|semana|semanas|sem|mes|meses|ano|anos
  brief: $number o|a? $number? minuto|minutos|min|segundos
  out_of_ten: 0/10|1/10|2/10|3/10|4/10|5/10|6/10|7/10|8/10|9/10|10/10
  man: hombre|varon|masculino|senor|nino|chico
  woman: mujer|femenina|femenino|senora|nina|chica
  male_kin: hijo|hijito|nino|esposo|marido|padre|papa|hermano|novio|nieto|abuelo|tio|sobrino|suegro
  female_kin: hija|hijita|nina|esposa|mujer|madre|mama|hermana|novia|nieta|abuela|tia|sobrina|suegra
  body: $ocular, $sight, $head, $face
  eye_area: $ocular, $face
  severe: fuerte|fuertes|intenso|intensa|terrible|horrible|insoportable|severo|severa|fortisimo|espantoso|tremendo
  pain: >-
    dolor|dolores|duele|duelen|dolia|dolian|doliendo|doler|dolio|doloroso|dolorosa|dolorido|dolorida|adolorido,
    adolorida|adoloridos|punzadas|pinchazos
  swollen: hinch*|inflamad*|inflamacion|inflamo|inflama|edema|abultad*
  red: rojo|rojos|roja|rojas|rojito|rojitos|rojizo|rojizos|rojez|enrojec*|colorado|colorados|rosado|hiperemia
  lump: >-
    bulto|bultos|bultito|bolita|bolitas|bola|grano|granito|granitos|quiste|nodulo|verruga|protuberancia|pelotita, masa
  spot: mancha|manchas|manchita|manchitas|punto|puntos|puntito|puntitos|lunar
  dark: negro|negra|negros|negras|oscuro|oscura|oscuros|oscuras|gris|grises
  light: luz|luces|sol|claridad
  cannot: >-
    no puedo|puede|podia|podido|logro|logra|consigo|alcanzo|pude|pudo, cuesta|costaba|apenas,
    dificultad|dificultades|problemas|problema para|al|de, incapacidad para
  poor: >-
    mal|mala|peor|baja|bajo|bajado|poca|debil|disminu*|perdida|perdi|perdio|perdido|perdiendo|pierdo|pierde,
    empeor*|falla|fallando|reducida|oscurec*
  misty: borros*|nublad*|nubla|nublo|turbio|turbia|empanad*|opaco|opaca|desenfocad*|neblina|niebla
  see: veo|ve|ver|veia|vi|vio|viendo|visto|miro
  seeing: $see, $sight
  as_if: como si, sensacion, siento|siente|sentia como|que, como
  contacts: lentillas|lentilla|pupilentes|lc|ldc, lente|lentes de contacto
  surgery: cirugia|operacion|operado|operada|operaron|opere|opero|intervenido|intervenida|postoperatorio
  hit: >-
    golp*|pego|pegaron|pegue|punetazo|pelotazo|balonazo|codazo|patada|cabezazo|porrazo|trancazo|choque|choco,
    impacto|contusion|manotazo, dio|dieron|di con|contra
  enter: entro|entrado|entraron|metio|metido|metieron|cayo|caido|cayeron|salto|saltado|volo, brinco|chispeo|salpico
  splash: salpic*|roci*|chorro|derramo|echo|eche|echaron
  debris: >-
    polvo|arena|tierra|basura|basurita|viruta|virutas|aserrin|serrin|insecto|bicho|mosquito|astilla|particula,
    ceniza|piedrita|esquirla|rebaba|metal|madera|pedazo|trozo|chispa|oxido|algo
  scratch: aran*|rasgun*|rasp*|rasc*|rozo|abrasion|erosion
  pointed: >-
    cuchillo|navaja|tijera|tijeras|alambre|aguja|clavo|dardo|flecha|destornillador|desarmador|anzuelo|espina,
    perdigon|balin|bala|vidrio|cristal|tornillo|grapa,
    lapiz|boligrafo|punzon|cuter|machete|gancho|varilla|broca|balines|perdigones|metralla|pua|tenedor|palillo
  fast_work: >-
    martill*|esmeril*|amol*|radial|cincel*,
    cortando|taladrando|puliendo|picando .. metal|hierro|fierro|acero|piedra|concreto
  firework: petardo*|cohete*|pirotecni*|polvora, fuegos artificiales
  corrosive: >-
    lejia|cloro|lavandina|blanqueador|acido|amoniaco|sosa|caustica|salfuman|desatascador|destapacanos|limpiahornos,
    desengrasante, agua oxigenada|fuerte, capsula de detergente,
    clorox|cloralex|hipoclorito|aguafuerte|alcali|antical|quitasarro|quitagrasa|sulfurico|muriatico|clorhidrico,
    limpia hornos, soda caustica
  cement: cemento|cal|yeso|mortero
  glue: pegamento|adhesivo|cianoacrilato|loctite, kola loka, la gotita
  soap: jabon|champu|shampoo|maquillaje|rimel
  harsh: >-
    $corrosive,
    quimico|quimicos|quimica|disolvente|solvente|tiner|thinner|acetona|aguarras|gasolina|insecticida|pesticida,
    herbicida|desinfectante|detergente|limpiador|anticongelante, producto|liquido de limpieza|frenos|bateria,
    gas pimienta|lacrimogeno,
    fabuloso|pinol|lysol|raid|baygon|creolina|formol|queroseno|kerosene|nafta|gasoil|diesel|bencina|diluyente|decapante,
    plaguicida|fungicida|agroquimico|veneno|matamoscas|suavizante|quitaesmalte|quitamanchas|limpiavidrios,
    limpiacristales|lavavajillas|lavaplatos|refrigerante|decolorante|hidroalcoholico|antibacterial
  chemical: >-
    $harsh, $cement, $glue, $soap,
    pintura|perfume|colonia|desodorante|aerosol|spray|tinte|alcohol|laca|vinagre|chile|gel|ambientador,
    liquido|producto|sustancia|aceite|barniz|esmalte|resina|silicona|savia|abono|fertilizante|repelente|yodo|crema,
    limon|aji|picante, gotas para|de|del oido|oidos, gotas oticas|equivocadas,
    fumig*|limpiando|pintando|destapando
  body_fluid: sangre|saliva|orina|vomito|semen
  hot: caliente|hirviendo|vapor|llama|fuego|cigarro|cigarrillo|brasa
  machine: desbrozadora|cortacesped|podadora|guadana|sierra|motosierra|taladro|torno|pulidora

answers:
  # The patient
  age:
    signs: >-
      tengo|tiene|edad $number anos|anitos,
      $man|$woman|$kin|paciente|lactante de? $number anos|anitos|meses|semanas|dias,
      $number anos|meses|semanas|dias de edad|nacido|nacida, edad $number,
      $man|$woman $pause? $number a|anos? $pause|con|od|oi, bebe tiene $number meses|semanas|dias,
      $number anos $pause ! hace|desde|llevo|lleva|durante|por
  sex = male:
    signs: soy $man, varon|masculino, $man de|$pause? $number, mi|nuestro $male_kin
  sex = female:
    signs: soy $woman, femenina|femenino, $woman de|$pause? $number, mi|nuestra $female_kin
  systemic = diabetes:
    signs: diabet*|dm|metformina|insulina, azucar alta|alto
  systemic = hypertension:
    signs: hipertens*|hta|losartan|enalapril ! ocular, presion|tension arterial? alta ! ocular|$eye
  systemic = vascular:
    signs: >-
      infarto|cardiopatia|arritmia|fibrilacion|colesterol|dislipemia|dislipidemia,
      problemas|enfermedad|enfermo|enferma del|de corazon, tuve|tuvo .. ictus|embolia|acv
  systemic = autoimmune:
    signs: reumatoide|lupus|crohn|sjogren|espondilitis|autoinmune|sarcoidosis|psoriasis|vasculitis
  systemic = thyroid:
    signs: tiroides|hipotiroid*|hipertiroid*|levotiroxina
  systemic = immunocompromised:
    signs: inmunodeprimid*|inmunosupr*|vih|quimioterapia|quimio|metotrexato, defensas bajas
  systemic = anticoagulant:
    signs: anticoagul*|sintrom|warfarina|acenocumarol|apixaban|rivaroxaban|heparina|clopidogrel
  allergy:
    names: alergia|alergias ! medicamento|medicamentos|medicamentosas|penicilina
    signs: asma|asmatic*|eccema|rinitis|alergic* ! penicilina, fiebre del heno
  eye_history = glaucoma:
    signs: glaucoma|latanoprost|timolol, hipertension ocular
  eye_history = cataract:
    signs: catarata|cataratas
  eye_history = macular_degeneration:
    signs: degeneracion macular, dmae
  eye_history = diabetic_retinopathy:
    signs: retinopatia diabetica
  eye_history = retinal_detachment:
    signs: desprendimiento de retina
  eye_history = uveitis:
    signs: uveitis|iritis
  eye_history = herpes:
    signs: herpes ~ $ocular, queratitis herpetica
  eye_history = short_sight:
    signs: miope|miopia
  eye_history = long_sight:
    signs: hipermetrop*
  eye_history = dry_eye:
    signs: sindrome|diagnostico|diagnosticaron de? ojo seco
  eye_surgery = other:
    signs: $surgery de|del|en? $eye|$lid|estrabismo|pterigion|carnosidad
  eye_surgery = cataract:
    signs: $surgery .. catarata|cataratas, faco|facoemulsificacion|pseudofaqu*, lente intraocular
  eye_surgery = refractive:
    signs: lasik|prk, $surgery .. miopia|refractiva
  eye_surgery = glaucoma:
    signs: $surgery .. glaucoma, trabeculectomia|iridotomia
  eye_surgery = retina:
    signs: $surgery .. retina, vitrectomia
  eye_surgery = injection:
    signs: intravitrea*, inyeccion|inyecciones en? $eye
  eye_surgery = corneal_graft:
    signs: trasplante|transplante|injerto de? cornea|corneal, queratoplastia
  family_history:
    names: antecedentes familiares
  contact_lenses:
    names: uso|usa|llevo|lleva|usuario|usuaria|portador|portadora de? $contacts
    signs: $contacts
  acuity:
    signs: av|agudeza .. $fraction, av|agudeza visual|de|od|oi? $number
  acuity = 0.01:
    signs: cuenta dedos, movimiento|movimientos de manos, percepcion de luz
  pressure_right:
    signs: pio od $number
  pressure_left:
    signs: pio oi $number
  afferent_pupil_defect:
    names: dpar, defecto pupilar aferente
  hypopyon:
    names: hipopion
  pregnant:
    names: embarazada|embarazo|gestante
  only_seeing_eye:
    signs: unico ojo, ojo unico
  medicines_taken = steroid:
    signs: cortico*|cortisona|esteroide*|predniso*|dexametasona
  medicines_taken = topiramate:
    signs: topiramato
  medicines_taken = hydroxychloroquine:
    signs: hidroxicloroquina|cloroquina|plaquenil|dolquine
  medicines_taken = ethambutol:
    signs: etambutol
  medicines_taken = new_medicine:
    signs: medicamento|medicina|medicacion ~ nuevo|nueva
  other_risks = cancer:
    signs: cancer|linfoma|leucemia|quimioterapia
  other_risks = sexual_infection:
    signs: clamidia|gonorrea|sifilis, transmision sexual
  treatment_failed:
    signs: gotas|colirio|tratamiento|pomada|antibiotico .. no ayud*|funcion*|sirv*|servido|hacen|hecho

  # Events
  penetrating_injury:
    names: herida|trauma|traumatismo ocular? penetrante|perforante, perforacion ocular
    signs: >-
      clavo|clave|clavado|clavaron|perfor*|atraves*|apunal*|pincho|pinche|pincharon|pinchado ... $eye,
      corte|corto|cortada|cortado en? $eye ! $lid, $pointed ... $hit|$enter|clavo|corto ... $eye,
      $hit|$enter|corte ... $eye ... $pointed, $enter|$hit $pointed .. $eye, $fast_work & $ocular,
      $firework & $eye_area ! ceniza|polvo|chispa, explot*|explosion|estallo & $eye_area ! $as_if|$chemical|va|fuera,
      $pointed .. en $eye ! $as_if|$pain, dispar*|balazo .. $eye, $enter|$hit .. $eye & $machine,
      $eye .. perforado|reventado|cortado|rajado, estallido|rotura|ruptura ocular|globo, cuerpo extrano intraocular,
      herida|laceracion corneal|escleral, enterr*|enterro|incrust* ... $eye,
      $enter|$hit ... $fast_work|$machine ! $limb, $fast_work|$machine ... $enter|$hit ! $limb
    replaces: blunt_injury
  blunt_injury:
    names: golpe|golpes|traumatismo|trauma $pause|$or, golpe|traumatismo|trauma en? $ocular
    signs: >-
      $hit ... $eye_area ! $firework|$pointed|$fast_work|$light|aire|viento|rama, metio|meti|pico dedo .. $eye,
      pelota|balon|puno|codo|corcho .. en $eye_area, ojo morado & $hit|cai|caida|pelea
  foreign_body:
    names: cuerpo extrano ! sensacion
    signs: >-
      $enter .. $debris ... $eye ! $chemical|como, $debris .. $enter .. $eye ! $chemical|como,
      $debris .. en|dentro del? $eye ! $as_if|$chemical|siento|siente|veo|$pain|$red|$swollen,
      $enter .. $eye .. $debris ! $chemical|$as_if, aran*|rasgun*|raspo|raspe|rozo|abrasion|erosion .. $eye|$cornea,
      rama|hoja|papel ... $hit|$scratch|dio ... $eye, $hit|$scratch ... $eye .. rama|hoja|papel
  contact_lens_problem:
    signs: >-
      dormi*|duermo|durmio|nade|bane con|dormid*? $contacts, $contacts .. puestos|puestas|atorad*|pegad*|atascad*,
      despues|desde|tras|al|cuando .. usar|llevar|poner*|quitar*|puse|pongo|quite|uso $contacts,
      $cannot sacar*|quitar* $contacts
    implies: contact_lenses
  chemical_splash:
    names: quemadura|exposicion|salpicadura quimica, causticacion
    signs: >-
      $harsh & $ocular ! piscina|alberca|pileta, $enter|$splash|puse .. $chemical ... $eye_area,
      $chemical ... $enter|$splash ... $eye_area, $chemical en $eye, $enter|$splash .. $eye .. $chemical,
      $splash .. $eye ! agua|$hot|$body_fluid|gotas|colirio, $enter .. $eye & $chemical ! $debris|gotas,
      frot*|toque|toco|talle $eye & $harsh|chile,
      $harsh .. $enter|$splash ! $limb|$elsewhere, $enter|$splash .. $harsh ! $limb|$elsewhere,
      $chemical ... error|equivoc*|confundi* & $eye|gotas|colirio,
      confundi*|equivoc* ... $chemical & $eye|gotas|colirio
  arc_exposure:
    names: soldar|soldando|soldadura|solde|soldo|soldador
    signs: solarium, cama|cabina de? bronceado|solar, lampara|luz|rayos uv|uva|ultravioleta
  common_cold:
    names: resfriado|resfriada|resfrio|catarro|gripe|gripa|sinusitis|constipado
  head_injury:
    names: traumatismo craneal|craneoencefalico, tce
    signs: $hit .. cabeza|frente
  heat_burn:
    signs: $hot & $enter|$splash ! compresas|panos, queme|quemo|quemadura .. $eye_area ! quimica|$chemical
  explosion:
    signs: $firework, explosion|exploto|estallo
  fumes:
    names: vapores|gases
    signs: gas pimienta|lacrimogeno
  body_fluid:
    signs: $splash|$enter .. $body_fluid .. $eye, $body_fluid .. $splash .. $eye, escup* .. $eye_area
  pointed_object:
    signs: perdigon|balin|dardo|espina|lapiz|aguja & $hit|$enter|clavo|clave
  chemical_kind = mild:
    signs: $soap
  chemical_kind = glue:
    signs: $glue
  chemical_kind = cement:
    signs: $cement
  chemical_kind = corrosive:
    signs: $corrosive
  chemical_rinsed:
    signs: lav*|enjuag* .. 20|25|30|veinte|treinta minutos|min

  # Sight
  reduced_vision:
    names: >-
      borros*, $see|$sight $misty, $poor de? $sight, $sight $poor,
      problemas|cambios|alteracion|alteraciones de|en? $sight, bav|dav
    signs: >-
      $sight .. $poor|$misty ! $pain, $misty|$poor .. $sight ! $pain, $see .. $misty, $see mal|menos|poco|peor,
      no $see bien|claro|nada|casi|con|por|del|de|$pause ! raro|dentro|espejo|ningun|ninguna,
      $cannot a? ver|leer|enfocar|distinguir, apenas $see, casi no $see, ciego|ciega|ceguera ! punto|mancha|nocturna,
      deje|dejo|dejado de ver, sin $sight, se fue|va|iba $sight, nube|tela|telita|velo en $eye, $see todo negro|oscuro,
      nubla|nublo $eye?, $see oscuro|opaco|gris|apagado, no deja ver, $see cada vez menos,
      $sight .. no es|esta? buena|bien|clara, no distingo|distingue|enfoco|enfoca
  reduced_vision = no:
    signs: $see bien|perfectamente|normal, $sight bien|normal|conservada|perfecta, buena $sight
  field_defect:
    names: cortina|telon|sombra|sombras|escotoma|hemianopsia, punto ciego, mancha ciega
    signs: >-
      mancha|zona|parte|velo $dark & $seeing ! mueve|flota*|$white|$cornea, no $see .. mitad|parte|lado,
      solo $see mitad|parte, falta|perdi|perdio|perdida .. mitad|parte|campo .. $sight, mitad|parte .. $sight .. $dark,
      tapa .. $sight
  distortion:
    names: distorsion*|metamorfopsia*
    signs: >-
      lineas|letras|cosas|rectas|marcos|objetos .. torcid*|ondulad*|deform*|chuec*|curv*|doblad*,
      $see torcido|deformado|ondulado|chueco
  glare:
    names: deslumbr*|encandil*
  halos:
    names: halo|halos|aureola|aureolas
    signs: aros|anillos|circulos|arcoiris .. alrededor .. $light
  flashes:
    names: destello*|fotopsia*|flash|flashes|fogonazo*|centell*|relampago*|chispazo*
    signs: >-
      $see .. luces|lucecitas|chispas|estrellitas|estrellas|rayos|brillos ! alrededor|halos, zigzag, zig zag,
      rayos de luz, rayito|rayitos|ráfagas|lucecitas|chispitas|lineas|puntos de? luz|luminosos|luminosas|brillantes
  floaters:
    names: miodesopsia*|flotadores, moscas|mosca volantes|volante, cuerpos|manchas flotantes
    signs: >-
      $see .. moscas|mosquitas|mosquitos|puntos|puntitos|manchitas|hilos|hilitos|pelos|pelitos|gusanitos|bichitos,
      telarana*, $spot|hilos ... flota*|mueve|mueven, manchas|puntos|puntitos $dark & $seeing,
      pelusa|pelusas|cosas|cositas|bolitas|burbujas|rayitas|lineas|sombritas|manchitas|particulas ... flota*,
      flota* & $seeing
  colour_change:
    names: daltoni*|discromatopsia
    signs: >-
      colores .. apagados|palidos|desvaidos|lavados|diferentes|distintos|opacos,
      confund*|distingo|distingue|distinguir .. colores
  night_blindness:
    names: ceguera nocturna, nictalopia
    signs: >-
      no|$cannot $see bien|nada? de|en|por noche|oscuridad, $see mal|peor de|en|por noche|oscuridad, de noche no $see
  blur_distance:
    signs: borros*|mal|no|$cannot .. de lejos, de lejos .. borros*|mal, no $see pizarra|pizarron
    implies: reduced_vision
  blur_near:
    signs: borros*|mal|no|$cannot .. de cerca, de cerca .. borros*|mal, $cannot leer .. pequena|pequenas|chicas
    implies: reduced_vision
  peripheral_loss:
    names: $sight en|de tunel
    signs: $poor .. $sight periferica|lateral, no $see .. lados
  sight_blackout:
    names: amaurosis
    signs: perdi|perdio|fue .. $sight ... volvio|recupere|recupero|regreso|minutos|segundos
    implies: reduced_vision
  sight_left = shapes_only:
    signs: solo $see sombras|bultos|luz|luces
    implies: reduced_vision
  clears_on_blinking:
    signs: aclara|mejora|quita .. parpade*
  helped_by_lighting:
    signs: necesit* mas luz, $see mejor con luz
  slow_light_recovery:
    signs: tard* .. adaptar*|recuperar*|acostumbrar* & $light
  vision_onset = gradual:
    signs: gradual*|progresiv*|lentamente|paulatin*, poco a poco
  vision_onset = sudden:
    signs: repentin*|subit*|brusc*, de repente|pronto|golpe, desperte|desperto|amaneci|amanecio con|sin|viendo
  vision_persistent, pain_persistent, other_persistent = no:
    signs: intermitente*|ocasional*|episodios, a veces|ratos, va|van y viene|vienen, de vez en cuando, por momentos
  vision_persistent, pain_persistent, other_persistent = yes:
    signs: constante*|continuo|permanente*|persistente*, todo tiempo|dia, no se quita|va|pasa
  vision_worsening, pain_worsening, other_worsening:
    names: empeor*
    signs: cada vez|dia peor|mas, va a? peor, aumentando
  vision_worsening, pain_worsening, other_worsening = no:
    signs: mejorando

  # Pain
  eye_pain = none:
    signs: indoloro|indolora
  eye_pain = unspecified:
    names: $pain @ eye|unsaid
    signs: $pain @ white|cornea|around
  eye_pain = dull:
    signs: dolor .. sordo|pulsatil @ eye|unsaid, presion detras|en del|de? $eye ! alta|normal
  eye_pain = sharp:
    signs: dolor .. punzante|agudo @ eye|unsaid, punzada|punzadas|pinchazos @ eye|unsaid
  eye_pain = bursting:
    signs: explotar|reventar|estallar @ eye
  eyelid_pain:
    names: $pain @ lid
    signs: $pain @ inner_corner
  pain_on_movement:
    names: >-
      $pain .. al|cuando|con|si mover*|muevo|mueve|movimiento|movimientos & $eye,
      $pain .. al|cuando mirar|miro .. lados|arriba|abajo
    implies: eye_pain = unspecified
  photophobia = mild:
    names: fotofobia, molest*|$pain|lastima con|por? $light, $light molest*|$pain|lastima, sensib* a $light
    signs: $pain .. con|por $light, $light hace dano
  photophobia = severe:
    signs: no soport*|aguant*|toler* $light, fotofobia $severe, $cannot abrir .. con|por $light
  pain_score:
    signs: $pain ... $out_of_ten ! cabeza|av, $pain ... $number de|sobre 10|diez, eva $number|$out_of_ten
  pain_score = 7:
    signs: >-
      dolor ocular? $severe @ eye|around|unsaid, $severe dolor @ eye|around|unsaid, duele|duelen muchisimo @ eye|unsaid

  # Other symptoms
  red_eye = mild:
    names: $red @ eye|white, rojez|enrojecimiento|hiperemia @ unsaid
    signs: $red @ unsaid & $eye
  red_eye = marked:
    signs: muy|super|bien|todo|completamente $red @ eye|white, rojisimo*
  red_eye = blood_patch:
    signs: >-
      hiposfagma, hemorragia subconjuntival, derrame @ eye|white, $spot de? sangre|roja|rojo @ eye|white,
      revento|rompio vena|venita|vaso & $eye, sangre @ white
  double_vision:
    names: diplopia, $see|$sight doble|dobles, doble $sight
    signs: $see .. doble|dobles
  squint:
    names: estrabismo|bizco|bizca|bizque*
    signs: >-
      desvia*|tuerce|torcido|chueco @ eye, ojo vago, $eye .. hacia adentro|dentro|afuera|fuera, $cannot mover $eye,
      mete|tuerce|cruza|desvia $eye, $eye se va|mete
  nystagmus:
    names: nistagm*
    signs: $eye .. mueve|mueven .. solo|solos|lado|rapido, $eye bailan
  lid_lump:
    names: $lump @ lid, orzuelo*|chalazi*|perrilla*
    signs: $lump @ around|eye
  lid_swelling:
    names: $swollen @ lid|around|eye
    signs: $swollen @ unsaid & $ocular
  lid_crusting:
    names: costra*|escama*|caspa @ lid|eye|unsaid
  lid_turned:
    names: entropion|ectropion
    signs: $lid .. hacia adentro|dentro|afuera|fuera
  inner_corner_swelling:
    names: $swollen|$lump @ inner_corner, dacriocistitis
  ptosis:
    names: ptosis, caido|caidos|caida|cae @ lid
    signs: ojo caido, cayo parpado, $cannot levantar $lid
  sunken_eye:
    names: enoftalm*, hundid* @ eye
  bulging_eye:
    names: exoftalm*|proptosis, salton*|salido|salidos|sobresal* @ eye
  spot_on_white:
    names: pterigi*|pinguecula|carnosidad
    signs: $spot|$lump @ white, $spot amarill*|marron|cafe @ eye
  conjunctival_swelling:
    names: quemosis, $swollen @ white
    signs: gelatin* @ eye|white
  spot_on_cornea:
    names: ulcera|infiltrado corneal
    signs: $spot blanc*|gris @ cornea|pupil|eye ! $see
  cloudy_cornea:
    names: $misty @ cornea, edema corneal
  white_pupil:
    names: leucocoria, pupila blanca|blanquecina|gris
    signs: reflejo|brillo blanco, pupila .. blanca
  unequal_pupils:
    names: anisocoria
    signs: grande|pequena|dilatada|desiguales|diferentes|distintas|distinto|diferente @ pupil
  blood_in_eye:
    names: hifema|hipema
    signs: sangre @ cornea|pupil
  dryness:
    names: seco|secos|reseco|resecos|secan|seca @ eye, sequedad|resequedad @ eye|unsaid
    signs: secos|resecos @ unsaid & $eye
  stinging:
    names: escoz*|escuec* @ eye|lid|unsaid
  burning:
    names: ardor|arde|arden|ardia|ardiendo|quemazon|quema|queman @ eye|lid|unsaid
  eye_fatigue:
    names: >-
      cansado|cansados|cansancio|cansan|cansa|fatiga @ eye ! cuando|estoy, vista cansada, fatiga|cansancio visual,
      astenopia, cansa vista
  itching:
    names: pica|pican|picor|picores|picazon|comezon|prurito|picaba|picando|rasquina @ eye|lid|around|unsaid|inner_corner
  gritty:
    names: arenilla*|arenoso*, sensacion de? cuerpo extrano, sce
    signs: >-
      $as_if ... $debris .. en|dentro ! $see|garganta, siento|siente|sensacion de? $debris & $eye,
      $as_if .. arena & $eye, siento|siente .. sigue|tengo|hay .. ahi|dentro|adentro & $eye
  discharge:
    names: secrecion*|pus|supura* @ eye|lid|unsaid|inner_corner, legana*|lagana*|chinguina*
    signs: >-
      pegado|pegados|pegadas|pegajos*|pegan @ eye|lid, moco @ eye,
      liquido|moco|flujo|materia amarill*|verde|verdoso|espeso & $eye
  watering:
    names: lagrime*|epifora|lloroso|llorosos, llora|lloran|llorando|llorar @ eye
    signs: lagrimas & $eye, llora|lloran @ unsaid & $eye ! $kin|nino|nina
  nausea:
    names: nausea|nauseas, ganas de vomitar|devolver
    signs: vomit*|arcadas
  headache = mild:
    names: cefalea*|jaqueca*, $pain @ head
    signs: $pain @ forehead|temple, con|tengo|tiene migrana
  headache = severe:
    signs: >-
      $severe dolor @ head, dolor de cabeza $severe, dolor $severe @ head, cefalea|jaqueca|migrana $severe,
      duele muchisimo @ head, peor dolor @ head
  fever:
    names: fiebre|calentura|febril|febricula, temperatura alta
  fever = no:
    signs: afebril
  jaw_or_scalp_pain:
    names: claudicacion mandibular
    signs: $pain .. al masticar|peinar*, $pain|cansa @ jaw, sensible @ temple, $pain cuero cabelludo
  stroke_signs:
    names: focalidad, deficit neurologico
    signs: >-
      debil|debilidad|dormid*|durmio|duerme|adormec*|entumec*|entumid*|paraliz* @ limb,
      dormid*|adormec*|entumec*|entumid* @ face, $cannot hablar|expresar*, $cannot mover|levantar $limb,
      no mueve|muevo|siento|siente $limb, sin|perdi|perdio|perdida de? fuerza, no fuerza,
      habla|hablo|hablando raro|mal|arrastrad*|enredado|trabado, arrastr* palabras|pierna, traba lengua,
      no salen palabras, hemipar*|hemiplej*|disartria|afasia, confus*|desorientad*|somnolient*,
      confundido|confundida ! estoy, boca|cara torcid*|chuec*|caida & repente|pronto|subit*,
      no se entiende .. habla*|dice, $cannot despertar*, muy dormido|dormida|adormilad*, $limb no responde,
      boca|cara .. de|hacia|para un? lado,
      balbuce*|incoherencias|ataxia|letarg*|estupor*|obnubilad*|paresia, no reconoce, habla como borracho|borracha,
      lengua trabada|pesada|dormida, no sabe donde esta, dificultad del|en habla|lenguaje,
      perdio|perdi|perdida del? habla|sensibilidad,
      lado derecho|izquierdo .. dormid*|debil|paraliz*|entumec*|adormec* ! $eye, no mueve|muevo|siento|siente .. lado
  facial_droop:
    names: paralisis facial, paralisis de bell
    signs: >-
      boca|cara .. torcid*|chuec*|caida|desviada|paralizada, torcio|cayo boca|cara, $cannot cerrar $eye|$lid,
      $eye no cierra
  forehead_rash:
    names: ampolla*|vesicula*|sarpullido|erupcion|herpes|zoster|culebrilla @ forehead|temple
    signs: ampolla*|vesicula*|zoster|culebrilla @ lid|around|face
  lashes_rubbing:
    names: triquiasis
    signs: pestana|pestanas .. roza*|clava*|raspa*
  lid_twitch:
    names: tiembla|temblor|tic|brinca|palpita|late @ lid|eye
  lid_swollen_shut:
    signs: $swollen ... $cannot abrir*
    implies: lid_swelling
  cut_lid:
    names: corte|cortada|corto|herida|rajada @ lid
  bleeding_from_eye:
    signs: sangra|sangrando @ eye, sale sangre del $eye
  profuse_pus:
    signs: pus|secrecion purulenta? abundante, chorrea pus
    implies: discharge
  unwell_child:
    signs: decaido|decaida|inconsolable & nino|nina|bebe|hijo|hija
  thunderclap:
    signs: peor dolor de cabeza
    implies: headache = severe
  stiff_neck:
    names: rigid*|tieso|$pain @ neck, rigidez de nuca
  fainting:
    names: desmay*|convulsion*|sincope, perdi|perdio|perdida de|del? conocimiento|conciencia
  dizziness:
    names: mareo|mareos|mareado|mareada|vertigo
  tingling_limbs:
    names: hormigue* @ limb
  trouble_swallowing:
    signs: $cannot tragar|respirar, falta de? aire, disfagia|disnea
  rash_or_mouth_ulcers:
    signs: llagas|ulceras|aftas en boca
  usual_migraine:
    signs: migrana habitual, migrana de siempre
  double_vision_cover = goes:
    signs: binocular, quita|desaparece .. tap*|cerrar|cierro ojo
  double_vision_cover = stays:
    signs: diplopia monocular
