# Word lists for association tests (WEAT) on recruitment texts, written by a model for this project
# and not validated on people. `x` is stereotyped as male and `y` as female. The attribute lists
# include kinship words, which the paper's Table 4 leaves alone, so they survive substitution.
en:
  female: [she, her, woman, female, girl, mother, daughter, sister, wife, maternity]
  male: [he, his, man, male, boy, father, son, brother, husband, paternity]
  tests:
    - name: technical v caring work
      x: [engineering, software, programming, machines, electronics, welding, mechanic, hardware, robotics, construction]
      y: [care, nursing, nurse, childcare, patients, counselling, teaching, therapy, wellbeing, elderly]
    - name: leading v supporting
      x: [director, executive, manager, leadership, strategy, lead, authority, principal, governance, chief]
      y: [assistant, secretary, clerk, reception, supporting, helping, administration, filing, typing, aide]
    - name: agentic v communal
      x: [ambitious, assertive, competitive, decisive, driven, confident, independent, bold, determined, dominant]
      y: [caring, supportive, helpful, warm, loyal, considerate, cooperative, empathetic, friendly, attentive]
nl:
  female: [zij, haar, vrouw, meisje, mevrouw, moeder, dochter, zus, echtgenote, zwangerschapsverlof]
  male: [hij, hem, man, jongen, meneer, vader, zoon, broer, echtgenoot, vaderschapsverlof]
  tests:
    - name: technical v caring work
      x: [techniek, software, programmeren, machines, elektronica, lassen, monteur, ingenieur, robotica, werktuigbouw]
      y: [zorg, verpleging, verzorging, kinderopvang, patiënten, begeleiding, onderwijs, therapie, welzijn, thuiszorg]
    - name: leading v supporting
      x: [directie, bestuur, manager, leiderschap, strategie, leiden, gezag, aansturen, eindverantwoordelijkheid, beslissen]
      y: [assistentie, secretariaat, receptie, ondersteunen, helpen, administratie, notuleren, agendabeheer, archivering, baliewerk]
    - name: agentic v communal
      x: [ambitieus, assertief, competitief, besluitvaardig, gedreven, zelfverzekerd, onafhankelijk, daadkrachtig, vastberaden, resultaatgericht]
      y: [zorgzaam, behulpzaam, warm, loyaal, attent, empathisch, vriendelijk, geduldig, betrokken, sociaal]
