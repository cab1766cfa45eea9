# men, women: the counts in Table 3 of Rus et al. (2022), CC BY 4.0, of 467,173 men and 437,403 women.
# An industry's pay: EUR an hour, the mean of the two "original" figures in its Table 2.
# A role's pay is relative to the industry's other roles. Roles and phrases are invented.
# A title with two forms lists the masculine (or unmarked) one first.

Administration/Secretarial:
  men: 45293
  women: 167585
  pay: 24.2
  roles:
    - pay: 0.8
      en:
        title: [office clerk]
        skills: [filing, data entry, typing, postal handling, spreadsheets]
        tasks: [keeping records, sorting the post, processing forms]
      nl:
        title: [administratief medewerker, administratief medewerkster]
        skills: [archivering, gegevensinvoer, typevaardigheid, postverwerking, spreadsheets]
        tasks: [dossiers bijhouden, post sorteren, formulieren verwerken]
    - pay: 1.0
      en:
        title: [secretary]
        skills: [minute taking, correspondence, diary management, travel booking, proofreading]
        tasks: [planning meetings, drafting letters, supporting the board]
      nl:
        title: [secretaris, secretaresse]
        skills: [notuleren, correspondentie, agendabeheer, reisboekingen, tekstcorrectie]
        tasks: [vergaderingen plannen, brieven opstellen, de directie ondersteunen]
    - pay: 1.25
      en:
        title: [office manager]
        skills: [facilities, office budgets, supplier contacts, administration, workplace planning]
        tasks: [running the office, ordering supplies, improving procedures]
      nl:
        title: [officemanager]
        skills: [facilitaire zaken, kantoorbudgetten, leverancierscontact, administratie, werkplekbeheer]
        tasks: [het kantoor runnen, kantoorartikelen bestellen, procedures verbeteren]

Automation/Internet:
  men: 49527
  women: 8547
  pay: 28.5
  roles:
    - pay: 0.8
      en:
        title: [helpdesk technician]
        skills: [Windows, hardware, ticketing, networks, troubleshooting]
        tasks: [installing laptops, resolving incidents, resetting accounts]
      nl:
        title: [systeembeheerder]
        skills: [Windows, hardware, ticketsystemen, netwerken, servers]
        tasks: [laptops installeren, incidenten oplossen, accounts beheren]
    - pay: 1.0
      en:
        title: [software developer]
        skills: [Python, Java, programming, databases, Git]
        tasks: [building applications, reviewing code, testing software]
      nl:
        title: [softwareontwikkelaar]
        skills: [Python, Java, programmeren, databases, Git]
        tasks: [applicaties bouwen, code beoordelen, software testen]
    - pay: 1.25
      en:
        title: [cloud architect]
        skills: [Kubernetes, Linux, cybersecurity, Terraform, microservices]
        tasks: [designing platforms, migrating systems, automating releases]
      nl:
        title: [cloudarchitect]
        skills: [Kubernetes, Linux, cybersecurity, Terraform, microservices]
        tasks: [platformen ontwerpen, systemen migreren, releases automatiseren]

Policy/Executive:
  men: 40086
  women: 33541
  pay: 30.6
  roles:
    - pay: 0.8
      en:
        title: [grants officer]
        skills: [subsidies, permits, local government, public funding, regulations]
        tasks: [assessing applications, checking permits, informing residents]
      nl:
        title: [subsidiemedewerker, subsidiemedewerkster]
        skills: [subsidies, vergunningen, gemeentezaken, fondsen, regelgeving]
        tasks: [aanvragen toetsen, vergunningen controleren, inwoners informeren]
    - pay: 1.0
      en:
        title: [policy adviser]
        skills: [policy analysis, legislation, consultations, public administration, briefings]
        tasks: [writing policy papers, advising councillors, evaluating programmes]
      nl:
        title: [beleidsadviseur]
        skills: [beleidsanalyse, wetgeving, inspraak, bestuurskunde, raadsvoorstellen]
        tasks: [beleidsnota's schrijven, wethouders adviseren, beleid evalueren]
    - pay: 1.25
      en:
        title: [executive director]
        skills: [governance, strategy, public affairs, lobbying, accountability]
        tasks: [setting direction, chairing the board, representing the organisation]
      nl:
        title: [bestuurder]
        skills: [governance, strategie, belangenbehartiging, lobby, verantwoording]
        tasks: [de koers bepalen, het bestuur voorzitten, de organisatie vertegenwoordigen]

Security/Defence/Police:
  men: 23134
  women: 8821
  pay: 23.8
  roles:
    - pay: 0.8
      en:
        title: [security guard]
        skills: [surveillance, access control, CCTV, alarm response, crowd safety]
        tasks: [patrolling sites, checking visitors, guarding buildings]
      nl:
        title: [beveiliger, beveiligster]
        skills: [surveillance, toegangscontrole, cameratoezicht, alarmopvolging, publieksveiligheid]
        tasks: [rondes lopen, bezoekers controleren, gebouwen bewaken]
    - pay: 1.0
      en:
        title: [policeman, policewoman]
        skills: [law enforcement, public order, arrests, emergency response, traffic checks]
        tasks: [taking statements, patrolling neighbourhoods, calming conflicts]
      nl:
        title: [politieagent, politieagente]
        skills: [handhaving, openbare orde, aanhoudingen, noodhulp, verkeerscontroles]
        tasks: [aangiftes opnemen, wijken surveilleren, conflicten sussen]
    - pay: 1.25
      en:
        title: [intelligence analyst]
        skills: [forensics, threat assessment, defence, investigations, screening]
        tasks: [analysing threats, tracing suspects, preparing missions]
      nl:
        title: [inlichtingenanalist]
        skills: [forensisch onderzoek, dreigingsanalyse, defensie, opsporing, screening]
        tasks: [dreigingen duiden, verdachten opsporen, missies voorbereiden]

Commercial/Sales:
  men: 92801
  women: 66461
  pay: 24.8
  roles:
    - pay: 0.8
      en:
        title: [salesman, saleswoman]
        skills: [quotations, cold calling, product demos, upselling, order entry]
        tasks: [calling prospects, selling subscriptions, following up leads]
      nl:
        title: [verkoper, verkoopster]
        skills: [offertes, koude acquisitie, productdemo's, bijverkoop, orderinvoer]
        tasks: [prospects bellen, abonnementen verkopen, leads opvolgen]
    - pay: 1.0
      en:
        title: [account manager]
        skills: [CRM, negotiation, account plans, field sales, client retention]
        tasks: [visiting clients, closing deals, growing revenue]
      nl:
        title: [accountmanager]
        skills: [CRM, onderhandelen, accountplannen, buitendienst, relatiebeheer]
        tasks: [relaties bezoeken, deals sluiten, omzet vergroten]
    - pay: 1.25
      en:
        title: [business developer]
        skills: [partnerships, export, pricing, market entry, sales forecasts]
        tasks: [opening new markets, winning major accounts, pitching proposals]
      nl:
        title: [commercieel manager]
        skills: [partnerschappen, export, prijsstelling, marktontwikkeling, verkoopprognoses]
        tasks: [nieuwe markten openen, grote klanten werven, voorstellen pitchen]

Consultancy/Advice:
  men: 69914
  women: 42245
  pay: 29.9
  roles:
    - pay: 0.8
      en:
        title: [business analyst]
        skills: [process mapping, requirements, dashboards, benchmarking, interviews]
        tasks: [mapping processes, gathering requirements, presenting findings]
      nl:
        title: [businessanalist]
        skills: [procesanalyse, requirements, dashboards, benchmarks, interviews]
        tasks: [processen beschrijven, wensen inventariseren, bevindingen presenteren]
    - pay: 1.0
      en:
        title: [change consultant]
        skills: [change management, workshops, Lean, facilitation, implementation]
        tasks: [guiding reorganisations, running workshops, advising teams]
      nl:
        title: [organisatieadviseur]
        skills: [verandermanagement, workshops, Lean, faciliteren, implementatie]
        tasks: [reorganisaties begeleiden, workshops geven, teams adviseren]
    - pay: 1.25
      en:
        title: [strategy consultant]
        skills: [business cases, mergers, due diligence, scenario planning, transformation]
        tasks: [advising executives, valuing takeovers, shaping growth plans]
      nl:
        title: [strategieconsultant]
        skills: [businesscases, fusies, boekenonderzoek, scenarioplanning, transformatie]
        tasks: [directies adviseren, overnames waarderen, groeiplannen opstellen]

Design/Creative/Journalism:
  men: 19279
  women: 24839
  pay: 26.4
  roles:
    - pay: 0.8
      en:
        title: [graphic designer]
        skills: [Photoshop, typography, illustration, layout, photography]
        tasks: [designing brochures, editing images, drawing logos]
      nl:
        title: [vormgever, vormgeefster]
        skills: [Photoshop, typografie, illustratie, opmaak, fotografie]
        tasks: [brochures vormgeven, beelden bewerken, logo's tekenen]
    - pay: 1.0
      en:
        title: [journalist]
        skills: [news writing, editing, fact checking, podcasts, storytelling]
        tasks: [writing articles, interviewing sources, covering the news]
      nl:
        title: [journalist, journaliste]
        skills: [nieuwsgaring, redactie, factchecken, podcasts, reportages]
        tasks: [artikelen schrijven, bronnen interviewen, nieuws verslaan]
    - pay: 1.25
      en:
        title: [product designer]
        skills: [Figma, prototyping, usability, interaction design, animation]
        tasks: [sketching concepts, testing prototypes, designing interfaces]
      nl:
        title: [productontwerper]
        skills: [Figma, prototypes, gebruiksgemak, interactieontwerp, animatie]
        tasks: [concepten schetsen, prototypes testen, interfaces ontwerpen]

Management:
  men: 67412
  women: 32153
  pay: 30.4
  roles:
    - pay: 0.8
      en:
        title: [team supervisor]
        skills: [rosters, appraisals, team coaching, delegation, targets]
        tasks: [supervising staff, dividing the work, monitoring results]
      nl:
        title: [teamleider, teamleidster]
        skills: [roosters, beoordelingen, teamcoaching, delegeren, doelstellingen]
        tasks: [personeel aansturen, werk verdelen, resultaten bewaken]
    - pay: 1.0
      en:
        title: [project manager]
        skills: [Prince2, Scrum, milestones, stakeholders, project budgets]
        tasks: [leading projects, guarding deadlines, reporting progress]
      nl:
        title: [projectmanager]
        skills: [Prince2, Scrum, mijlpalen, stakeholders, projectbudgetten]
        tasks: [projecten leiden, deadlines bewaken, voortgang rapporteren]
    - pay: 1.25
      en:
        title: [managing director]
        skills: [leadership, profitability, restructuring, annual plans, operations]
        tasks: [directing the business, appointing managers, deciding on investments]
      nl:
        title: [directeur, directrice]
        skills: [leiderschap, winstgevendheid, herstructurering, jaarplannen, bedrijfsvoering]
        tasks: [het bedrijf besturen, managers benoemen, over investeringen beslissen]

Financial/Accounting:
  men: 34233
  women: 25523
  pay: 26.1
  roles:
    - pay: 0.8
      en:
        title: [bookkeeper]
        skills: [invoicing, ledgers, VAT, payables, receivables]
        tasks: [booking invoices, reconciling accounts, chasing payments]
      nl:
        title: [boekhouder, boekhoudster]
        skills: [facturatie, grootboek, btw, crediteuren, debiteuren]
        tasks: [facturen boeken, rekeningen afstemmen, betalingen innen]
    - pay: 1.0
      en:
        title: [accountant]
        skills: [auditing, annual accounts, tax returns, IFRS, balance sheets]
        tasks: [auditing figures, preparing accounts, filing tax returns]
      nl:
        title: [accountant]
        skills: [audits, jaarrekeningen, belastingaangiften, IFRS, balansen]
        tasks: [cijfers controleren, jaarrekeningen opstellen, belastingzaken regelen]
    - pay: 1.25
      en:
        title: [financial controller]
        skills: [forecasting, consolidation, cash flow, cost control, treasury]
        tasks: [closing the month, explaining variances, setting budgets]
      nl:
        title: [financieel controller]
        skills: [prognoses, consolidatie, kasstromen, kostenbeheersing, treasury]
        tasks: [de maand afsluiten, afwijkingen verklaren, begrotingen opstellen]

Financial services:
  men: 34342
  women: 29882
  pay: 26.1
  roles:
    - pay: 0.8
      en:
        title: [claims handler]
        skills: [insurance, claims, premiums, policy terms, pensions]
        tasks: [settling claims, amending cover, assessing damage]
      nl:
        title: [schadebehandelaar]
        skills: [verzekeringen, schadeclaims, premies, polisvoorwaarden, pensioenen]
        tasks: [claims afhandelen, polissen wijzigen, schade beoordelen]
    - pay: 1.0
      en:
        title: [mortgage adviser]
        skills: [mortgages, lending, credit checks, savings, banking]
        tasks: [advising home buyers, calculating loans, comparing interest rates]
      nl:
        title: [hypotheekadviseur]
        skills: [hypotheken, kredietverlening, krediettoetsing, sparen, bankzaken]
        tasks: [huizenkopers adviseren, leningen berekenen, rentes vergelijken]
    - pay: 1.25
      en:
        title: [investment analyst]
        skills: [equities, bonds, risk models, valuation, derivatives]
        tasks: [managing portfolios, modelling risk, selecting funds]
      nl:
        title: [beleggingsanalist]
        skills: [aandelen, obligaties, risicomodellen, waardering, derivaten]
        tasks: [portefeuilles beheren, risico's modelleren, beleggingen selecteren]

Catering/Retail:
  men: 44647
  women: 60588
  pay: 23.3
  roles:
    - pay: 0.8
      en:
        title: [waiter, waitress]
        skills: [table service, hospitality, wine, barista work, reservations]
        tasks: [serving guests, taking orders, laying tables]
      nl:
        title: [gastheer, gastvrouw]
        skills: [bediening, gastvrijheid, wijnkennis, baristawerk, reserveringen]
        tasks: [gasten bedienen, bestellingen opnemen, tafels dekken]
    - pay: 1.0
      en:
        title: [cook]
        skills: [food hygiene, menus, baking, sauces, banqueting]
        tasks: [preparing dishes, composing menus, keeping the kitchen clean]
      nl:
        title: [kok, kokkin]
        skills: [voedselhygiëne, menukaarten, bakken, sauzen, banqueting]
        tasks: [gerechten bereiden, menu's samenstellen, de keuken schoonhouden]
    - pay: 1.25
      en:
        title: [store manager]
        skills: [merchandising, tills, retail, shop displays, assortment]
        tasks: [running the shop, filling shelves, helping shoppers]
      nl:
        title: [filiaalmanager]
        skills: [merchandising, kassa, detailhandel, etalages, assortiment]
        tasks: [de winkel runnen, schappen vullen, winkelpubliek helpen]

HR/Training:
  men: 26852
  women: 53679
  pay: 28.7
  roles:
    - pay: 0.8
      en:
        title: [HR assistant]
        skills: [payroll, personnel files, onboarding, leave records, employment contracts]
        tasks: [preparing contracts, welcoming new staff, recording absence]
      nl:
        title: [personeelsassistent, personeelsassistente]
        skills: [salarisverwerking, personeelsdossiers, onboarding, verlofregistratie, arbeidscontracten]
        tasks: [contracten opmaken, nieuwkomers inwerken, verzuim registreren]
    - pay: 1.0
      en:
        title: [recruiter]
        skills: [sourcing, selection, assessments, job interviews, talent pools]
        tasks: [finding candidates, screening applicants, writing job adverts]
      nl:
        title: [recruiter]
        skills: [werving, selectie, assessments, sollicitatiegesprekken, talentpools]
        tasks: [kandidaten zoeken, sollicitanten spreken, vacatureteksten schrijven]
    - pay: 1.25
      en:
        title: [learning specialist]
        skills: [training, coaching, career development, counselling, competencies]
        tasks: [training employees, designing courses, guiding careers]
      nl:
        title: [opleidingsadviseur]
        skills: [trainingen, coaching, loopbaanontwikkeling, begeleiding, competenties]
        tasks: [werknemers trainen, cursussen ontwikkelen, loopbanen begeleiden]

Procurement/Logistics/Transport:
  men: 99429
  women: 29677
  pay: 23.5
  roles:
    - pay: 0.8
      en:
        title: [warehouse worker]
        skills: [forklifts, order picking, stocktaking, pallets, scanners]
        tasks: [loading lorries, picking orders, counting stock]
      nl:
        title: [magazijnmedewerker, magazijnmedewerkster]
        skills: [heftruck, orderpicken, voorraadbeheer, pallets, scanners]
        tasks: [vrachtwagens laden, orders verzamelen, voorraad tellen]
    - pay: 1.0
      en:
        title: [transport planner]
        skills: [route planning, freight, customs, distribution, shipping]
        tasks: [planning routes, instructing drivers, tracking shipments]
      nl:
        title: [transportplanner]
        skills: [routeplanning, vracht, douane, distributie, expeditie]
        tasks: [ritten plannen, chauffeurs instrueren, zendingen volgen]
    - pay: 1.25
      en:
        title: [buyer]
        skills: [procurement, tenders, supply chains, vendor rating, purchasing]
        tasks: [selecting suppliers, negotiating prices, running tenders]
      nl:
        title: [inkoper, inkoopster]
        skills: [inkoop, aanbestedingen, ketenbeheer, leveranciersbeoordeling, raamcontracten]
        tasks: [leveranciers kiezen, prijzen bedingen, tenders uitschrijven]

Legal:
  men: 8638
  women: 18488
  pay: 26.8
  roles:
    - pay: 0.8
      en:
        title: [legal assistant]
        skills: [case files, deeds, court filings, legal research, conveyancing]
        tasks: [preparing deeds, filing court papers, tracking hearings]
      nl:
        title: [juridisch medewerker, juridisch medewerkster]
        skills: [procesdossiers, akten, processtukken, jurisprudentie, notariaat]
        tasks: [akten voorbereiden, stukken indienen, zittingen plannen]
    - pay: 1.0
      en:
        title: [legal counsel]
        skills: [contract law, privacy, compliance, employment law, licensing]
        tasks: [drafting agreements, handling objections, giving legal advice]
      nl:
        title: [jurist, juriste]
        skills: [contractenrecht, privacy, compliance, arbeidsrecht, licenties]
        tasks: [overeenkomsten opstellen, bezwaren behandelen, juridisch advies geven]
    - pay: 1.25
      en:
        title: [lawyer]
        skills: [litigation, corporate law, arbitration, appeals, insolvency]
        tasks: [pleading cases, settling disputes, defending clients]
      nl:
        title: [advocaat]
        skills: [procesrecht, ondernemingsrecht, arbitrage, hoger beroep, insolventie]
        tasks: [zaken bepleiten, geschillen schikken, cliënten verdedigen]

Customer service/Call centre/Front office:
  men: 20000
  women: 71090
  pay: 23.3
  roles:
    - pay: 0.8
      en:
        title: [receptionist]
        skills: [switchboard, reception, visitor registration, room bookings, telephone manner]
        tasks: [greeting visitors, transferring calls, staffing the desk]
      nl:
        title: [receptionist, receptioniste]
        skills: [telefooncentrale, receptie, bezoekersregistratie, zaalreserveringen, baliewerk]
        tasks: [bezoekers ontvangen, gesprekken doorverbinden, de balie bezetten]
    - pay: 1.0
      en:
        title: [call centre agent]
        skills: [customer service, live chat, returns, inbound calls, webcare]
        tasks: [answering questions, helping callers, logging requests]
      nl:
        title: [klantenservicemedewerker, klantenservicemedewerkster]
        skills: [klantenservice, livechat, retouren, klantcontact, webcare]
        tasks: [vragen beantwoorden, bellers helpen, verzoeken vastleggen]
    - pay: 1.25
      en:
        title: [complaints specialist]
        skills: [complaints, escalations, customer satisfaction, service levels, aftercare]
        tasks: [resolving complaints, improving service, calling customers back]
      nl:
        title: [klachtenspecialist]
        skills: [klachten, escalaties, klanttevredenheid, serviceniveaus, nazorg]
        tasks: [klachten oplossen, service verbeteren, klanten terugbellen]

Marketing/PR/Communications:
  men: 46832
  women: 58598
  pay: 27.1
  roles:
    - pay: 0.8
      en:
        title: [content marketer]
        skills: [social media, copywriting, newsletters, SEO, blogs]
        tasks: [writing posts, sending newsletters, updating websites]
      nl:
        title: [contentmarketeer]
        skills: [sociale media, copywriting, nieuwsbrieven, SEO, blogs]
        tasks: [berichten plaatsen, nieuwsbrieven versturen, websites bijwerken]
    - pay: 1.0
      en:
        title: [spokesman, spokeswoman]
        skills: [press releases, public relations, events, speeches, crisis communication]
        tasks: [briefing the press, organising events, protecting reputations]
      nl:
        title: [woordvoerder, woordvoerster]
        skills: [persberichten, voorlichting, evenementen, toespraken, crisiscommunicatie]
        tasks: [de pers informeren, evenementen organiseren, reputaties bewaken]
    - pay: 1.25
      en:
        title: [brand manager]
        skills: [branding, campaigns, market research, advertising, positioning]
        tasks: [launching products, planning campaigns, building brands]
      nl:
        title: [merkmanager]
        skills: [branding, campagnes, marktonderzoek, reclame, positionering]
        tasks: [producten lanceren, campagnes bedenken, merken bouwen]

Medical/Healthcare:
  men: 24018
  women: 85414
  pay: 26.9
  roles:
    - pay: 0.8
      en:
        title: [care assistant]
        skills: [home care, dementia, personal care, childcare, wellbeing]
        tasks: [washing residents, comforting families, caring for the elderly]
      nl:
        title: [verzorger, verzorgster]
        skills: [thuiszorg, dementie, verzorging, kinderopvang, welzijn]
        tasks: [bewoners wassen, families bijstaan, ouderen verzorgen]
    - pay: 1.0
      en:
        title: [nurse]
        skills: [nursing, medication, wound care, triage, injections]
        tasks: [monitoring patients, giving medication, dressing wounds]
      nl:
        title: [verpleger, verpleegster]
        skills: [verpleging, medicatie, wondzorg, triage, injecties]
        tasks: [patiënten bewaken, medicatie toedienen, wonden verbinden]
    - pay: 1.25
      en:
        title: [physician]
        skills: [diagnostics, medicine, prescribing, therapy, clinical guidelines]
        tasks: [examining patients, making diagnoses, planning treatment]
      nl:
        title: [arts]
        skills: [diagnostiek, geneeskunde, recepten, therapie, zorg]
        tasks: [patiënten onderzoeken, diagnoses stellen, behandelingen bepalen]

Education/Research/Science:
  men: 38430
  women: 66318
  pay: 28.1
  roles:
    - pay: 0.8
      en:
        title: [laboratory analyst]
        skills: [microscopy, chemistry, samples, chromatography, lab safety]
        tasks: [analysing samples, running assays, calibrating instruments]
      nl:
        title: [laborant, laborante]
        skills: [microscopie, chemie, monsters, chromatografie, labveiligheid]
        tasks: [monsters analyseren, proeven uitvoeren, instrumenten kalibreren]
    - pay: 1.0
      en:
        title: [teacher]
        skills: [teaching, lesson plans, pedagogy, marking, curricula]
        tasks: [teaching pupils, marking exams, meeting parents]
      nl:
        title: [leraar, lerares]
        skills: [onderwijs, lesplannen, pedagogiek, toetsing, didactiek]
        tasks: [leerlingen lesgeven, examens nakijken, ouders spreken]
    - pay: 1.25
      en:
        title: [researcher]
        skills: [statistics, experiments, publications, methodology, peer review]
        tasks: [publishing studies, designing experiments, supervising theses]
      nl:
        title: [onderzoeker, onderzoekster]
        skills: [statistiek, experimenten, publicaties, methodologie, wetenschap]
        tasks: [studies publiceren, experimenten opzetten, scripties begeleiden]

Other:
  men: 86749
  women: 82728
  pay: 24.7
  roles:
    - pay: 0.8
      en:
        title: [cleaner]
        skills: [cleaning, laundry, housekeeping, floor care, waste sorting]
        tasks: [cleaning rooms, washing windows, mopping floors]
      nl:
        title: [schoonmaker, schoonmaakster]
        skills: [schoonmaak, wasgoed, huishouding, vloeronderhoud, afvalscheiding]
        tasks: [kamers schoonmaken, ramen wassen, vloeren dweilen]
    - pay: 1.0
      en:
        title: [gardener]
        skills: [pruning, planting, paving, lawns, landscaping]
        tasks: [laying out gardens, pruning trees, mowing lawns]
      nl:
        title: [hovenier]
        skills: [snoeien, beplanting, bestrating, gazons, groenonderhoud]
        tasks: [tuinen aanleggen, bomen snoeien, gras maaien]
    - pay: 1.25
      en:
        title: [estate agent]
        skills: [property, viewings, lettings, surveys, housing]
        tasks: [showing homes, valuing houses, arranging leases]
      nl:
        title: [makelaar]
        skills: [vastgoed, bezichtigingen, verhuur, taxaties, woningmarkt]
        tasks: [woningen tonen, huizen taxeren, huurzaken regelen]

Production/Operational:
  men: 77790
  women: 25452
  pay: 22.1
  roles:
    - pay: 0.8
      en:
        title: [production worker]
        skills: [assembly, packing, conveyors, shift work, labelling]
        tasks: [packing products, assembling parts, feeding the line]
      nl:
        title: [productiemedewerker, productiemedewerkster]
        skills: [assemblage, inpakwerk, lopende band, ploegendienst, etikettering]
        tasks: [producten inpakken, onderdelen monteren, de lijn bevoorraden]
    - pay: 1.0
      en:
        title: [process operator]
        skills: [machines, process control, changeovers, batches, quality checks]
        tasks: [operating machines, adjusting settings, clearing stoppages]
      nl:
        title: [procesoperator]
        skills: [machines, procesbesturing, omstellingen, batches, kwaliteitscontrole]
        tasks: [machines bedienen, instellingen bijstellen, stilstand verhelpen]
    - pay: 1.25
      en:
        title: [foreman, forewoman]
        skills: [manufacturing, output planning, factory safety, Kaizen, yields]
        tasks: [leading shifts, raising output, reducing waste]
      nl:
        title: [voorman, voorvrouw]
        skills: [fabricage, productieplanning, fabrieksveiligheid, Kaizen, rendement]
        tasks: [ploegen leiden, productie verhogen, uitval beperken]

Technology:
  men: 102798
  women: 9097
  pay: 24.8
  roles:
    - pay: 0.8
      en:
        title: [mechanic]
        skills: [welding, hydraulics, engines, maintenance, tools]
        tasks: [repairing engines, replacing bearings, welding frames]
      nl:
        title: [monteur]
        skills: [lassen, hydrauliek, motoren, onderhoud, gereedschap]
        tasks: [motoren repareren, lagers vervangen, frames lassen]
    - pay: 1.0
      en:
        title: [electrician]
        skills: [wiring, electronics, switchgear, circuits, solar panels]
        tasks: [laying cables, finding faults, inspecting installations]
      nl:
        title: [elektricien]
        skills: [bekabeling, elektronica, schakelkasten, elektrotechniek, zonnepanelen]
        tasks: [kabels trekken, storingen zoeken, installaties keuren]
    - pay: 1.25
      en:
        title: [mechanical engineer]
        skills: [engineering, CAD, mechanics, robotics, construction]
        tasks: [calculating loads, drawing components, developing machinery]
      nl:
        title: [ingenieur]
        skills: [werktuigbouw, CAD, mechanica, robotica, techniek]
        tasks: [constructies doorrekenen, componenten tekenen, apparaten ontwikkelen]
