// The report's layout. sketchdesk/reports/pdf.py supplies content.json and the pictures.
#let data = json("content.json")
#let (navy, grey, rule, wash) = ("1f3a5f", "59636e", "d0d7de", "f3f5f8").map(rgb)
#let (rust, amber) = ("9a3412", "8a5a00").map(rgb)
#let (page-width, label-width, card-width) = (174mm, 24mm, 31.6mm)
#let beside-pictures = page-width - 2 * (card-width + 4mm)

// Text that may break inside a word, but only inside one too wide for its column.
#let fitted(value, width) = value.replace(regex("[^\s/-]{11,}"), found => {
  let word = found.text
  if measure(word).width > width - 2mm { word.clusters().join(sym.zws) } else { word }
})
#let fit(value, width) = context fitted(value, width)
#let quiet = text.with(fill: grey)

#set document(title: "Search report, case " + data.case, author: "SketchDesk")
#set text(font: ("Noto Sans", "Noto Sans CJK SC"), size: 9pt, overhang: false)
#set par(leading: 0.6em)
#set page(
  paper: "a4",
  margin: (x: 18mm, top: 24mm, bottom: 22mm),
  header: grid(
    columns: (1fr, auto),
    stroke: (bottom: 0.5pt + rule),
    inset: (bottom: 2mm),
    quiet(size: 8pt)[SketchDesk search report],
    text(size: 8pt, fill: rust, weight: "bold", data.notice),
  ),
  footer: quiet(size: 8pt, grid(
    columns: (1fr, 30mm),
    align: (left, right),
    fit("Case " + data.case, page-width - 30mm),
    context [Page #counter(page).display() of #counter(page).final().first()],
  )),
)
#show heading: set text(fill: navy)
#show heading.where(level: 1): set text(size: 14pt)
#show heading.where(level: 1): set block(above: 8mm, below: 4mm)
#show heading.where(level: 2): set text(size: 10.5pt)
#show heading.where(level: 2): set block(above: 6mm, below: 3mm)

#let facts(pairs, width: page-width) = grid(
  columns: (label-width, 1fr),
  row-gutter: 2.2mm,
  ..pairs.map(((label, value)) => (quiet(label), fit(value, width - label-width))).flatten(),
)

#let listing(columns, titles, rows) = table(
  columns: columns,
  stroke: (x: none, y: 0.5pt + rule),
  inset: (left: 0mm, right: 3mm, y: 2mm),
  table.header(..titles.map(quiet)),
  ..rows.flatten(),
)

#let picture(path, absent, width) = block(width: width, height: width * 160 / 136, fill: wash, {
  if path == none { align(center + horizon, quiet(absent)) } else {
    image(path, width: 100%, height: 100%, fit: "contain")
  }
})

#let mark(name) = text(weight: "bold", fill: if name == "flagged" { amber } else { grey }, name)

#let is-hash(fact) = fact.first() == "SHA-256"

#let captioned(path, caption) = stack(
  spacing: 1.8mm,
  picture(path, "not available", card-width),
  quiet(size: 7.5pt, caption),
)

#let probe(one) = block(breakable: false, below: 5mm, grid(
  columns: (card-width, card-width, 1fr),
  column-gutter: 4mm,
  row-gutter: 2.5mm,
  captioned(one.original, "Original"),
  captioned(one.aligned, "As compared"),
  facts(one.facts.filter(fact => not is-hash(fact)), width: beside-pictures),
  // On one line, so that it can be copied.
  grid.cell(colspan: 3, text(size: 8pt, facts(one.facts.filter(is-hash)))),
))

#let card(one) = grid.cell(breakable: false, {
  set text(size: 7.5pt)
  let lines = (
    picture(one.photo, one.absent, card-width),
    [#text(size: 10pt, weight: "bold", fill: navy, one.rank) #h(1fr) #quiet[score] #one.score],
    strong(fit(one.person, card-width)),
    if one.name != "" { fit(one.name, card-width) },
    if one.strangers != none { quiet(size: 6.5pt, "strangers as high: " + one.strangers) },
    if one.remark != none { text(fill: rust, weight: "bold", one.remark) },
    ..one.marks.map(((name, by)) => [#mark(name) by #fit(by, card-width)]),
  )
  stack(spacing: 1.7mm, ..lines.filter(line => line != none))
})

#let assessment(one) = (
  one.rank,
  [#strong(fit(one.person, 39mm)) \ #fit(one.name, 39mm)],
  if one.mark == none [] else { mark(one.mark) },
  {
    let lines = one.checklist.map(((likeness, parts)) => [#quiet(likeness + ":") #parts])
    if one.comment != "" { lines.insert(0, fit(one.comment, 97mm)) }
    lines.join(linebreak(), default: [])
  },
)

#let review(one) = {
  block(fill: wash, inset: 3mm, above: 4mm, sticky: one.assessments != (), {
    facts(one.facts, width: page-width - 6mm)
  })
  if one.assessments != () {
    listing(
      (12mm, 42mm, 20mm, 1fr),
      ("Rank", "Candidate", "Mark", "Comment and checklist"),
      one.assessments.map(assessment),
    )
  }
}

#let banner(words) = block(
  width: 100%,
  fill: wash,
  stroke: (left: 2pt + navy),
  inset: 3mm,
  strong(fit(words, page-width - 6mm)),
)

#let flagged(one) = block(breakable: false, above: 4mm, grid(
  columns: (card-width, card-width, 1fr),
  column-gutter: 4mm,
  captioned(one.probe, "Probe"),
  captioned(one.photo, "Flagged candidate"),
  facts(
    (("Candidate", one.person), ("Name", one.name), ("Rank", one.rank), ("Score", one.score))
      .filter(fact => fact.last() != "")
      + one.marks.map(((name, by)) => (mark(name), "by " + by)),
    width: beside-pictures,
  ),
))

#let outcome(one) = {
  banner(one.title + ". " + one.summary)
  let verdicts = one.verdicts.map(((verdict, by)) => ("Verdict", verdict + ": " + by))
  facts(verdicts + (("Scores", one.headline),))
  one.flagged.map(flagged).join()
}

#let search(run) = {
  heading(run.title)
  block(sticky: true, banner(run.headline))
  facts(run.facts)
  heading(level: 2, if run.probes.len() == 1 [Probe] else [Probes])
  run.probes.map(probe).join()
  if run.candidates != () {
    grid(
      columns: (card-width,) * 5,
      column-gutter: 4mm,
      row-gutter: 5mm,
      grid.header(grid.cell(colspan: 5, inset: (top: 1mm, bottom: -2mm), {
        text(size: 10.5pt, weight: "bold", fill: navy, run.title + ": candidates")
      })),
      ..run.candidates.map(card),
    )
  }
  if run.left_out > 0 {
    par[Lower-ranked candidates not printed: #run.left_out. The CSV export lists them all.]
  }
  heading(level: 2)[Reviews]
  if run.reviews == () [Nobody has reviewed this run.] else { run.reviews.map(review).join() }
}

#block(below: 6mm, text(size: 22pt, weight: "bold", fill: navy)[Search report])
#if data.runs == () [This case has no runs.] else {
  heading[Outcome of the reviews]
  data.outcomes.map(outcome).join(v(3mm))
  if data.unreviewed != "" { banner(data.unreviewed) }
}

= Case
#facts(data.facts)

#if data.runs.len() > 1 {
  heading[Runs]
  listing(
    (24mm, 54mm, 1fr),
    ("Run", "Probe", "Result"),
    data.runs.map(run => (run.title, fit(run.query, 51mm), run.headline)),
  )
}
#if data.runs.len() > 1 or data.outcomes != () { pagebreak() }
#data.runs.map(search).join(pagebreak())

= Method
#facts(data.method)

= Measured limits
#for limit in data.limits { par(limit) }
