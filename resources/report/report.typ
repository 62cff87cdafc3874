// The report. sketchdesk/reports/report.py supplies its content.
#import "common.typ": *
#show: paper.with("Search report")
#let (face-width, view-width, per-row, card-gap) = (38mm, 27mm, 8, 2mm)
#let card-width = (page-width + card-gap) / per-row - card-gap
#let several = data.outcomes.len() > 1

#let listing(columns, titles, rows) = text(size: 8pt, table(
  columns: columns,
  stroke: (x: none, y: 0.4pt + rule),
  inset: (left: 0mm, right: 2.5mm, y: 1.5mm),
  table.header(..titles.map(quiet)),
  ..rows.flatten(),
))

#let captioned(caption, path, width) = stack(
  spacing: 1.6mm,
  picture(path, width),
  quiet(size: 7.5pt, fit(caption, width)),
)

#let mark(name) = if name == "excluded" { quiet(name) } else { strong(text(fill: rust, name)) }

#let lead(one) = {
  heading(level: 2, one.state)
  block(breakable: false, grid(
    columns: (face-width, face-width, 1fr),
    column-gutter: (2mm, 5mm),
    captioned(one.image_title, one.image, face-width),
    captioned("Gallery photo", one.photo, face-width),
    text(size: 8.5pt, facts(one.facts, width: page-width - 2 * face-width - 7mm)),
  ))
  one.reasons.map(statement).join()
  warnings(one.warnings)
}

#let summary(one) = banner(above: 2mm, below: 2mm, text(size: 10pt, {
  if several { quiet(size: 9pt, fit(one.label, page-width - 6mm)) + linebreak() }
  strong(fit(one.summary, page-width - 6mm))
}))

#let reasons(one) = {
  if several and (one.facts, one.leads, one.verdicts) != ((), (), ()) {
    heading[Reasons: #fit(one.label, 150mm)]
  }
  if one.facts != () { facts(one.facts) }
  one.leads.map(lead).join()
  if one.verdicts != () {
    heading(level: 2)[Verdicts]
    one.verdicts.map(statement).join()
  }
  warnings(one.warnings)
}

#let searched-image(one) = block(breakable: false, below: 4mm, {
  let view-width = if one.views.len() > 2 { 34mm } else { view-width }
  let beside = page-width - one.views.len() * (view-width + 3mm)
  grid(
    columns: (view-width,) * one.views.len() + (1fr,),
    column-gutter: 3mm,
    ..one.views.map(((caption, path)) => captioned(caption, path, view-width)),
    text(size: 8.5pt, strong(fit(one.title, beside)) + facts(one.facts, width: beside)),
  )
  block(above: 2mm, quiet(size: 7.5pt)[
    SHA-256 of the original: #one.hash
    #if one.source != "" { linebreak() + one.source }
  ])
})

#let card(one) = grid.cell(breakable: false, {
  let lines = (
    [#text(size: 8pt, weight: "bold", fill: navy, one.rank) #h(1fr) #quiet(one.score)],
    ..(one.person, one.name).filter(line => line != "").map(line => fit(line, card-width)),
    ..one.marks.map(mark),
  )
  set text(size: 6.5pt)
  set par(leading: 0.45em)
  stack(spacing: 1.1mm, picture(one.photo, card-width, absent: one.absent), ..lines)
})

#let search(one) = {
  heading(if several [Searches: #fit(one.label, 150mm)] else [Searches])
  one.images.map(searched-image).join()
  if one.runs != () {
    let count = if one.has_leads { 6 } else { 5 }
    heading(level: 2)[Every run]
    listing(
      (11mm, 40mm, 1fr, 17mm, 20mm, 20mm).slice(0, count),
      ("Run", "Time (UTC) and user", "Change from the run before", "People", "Anyone stood out",
        "Lead's rank").slice(0, count),
      one.runs.map(line => line.slice(0, count).map(cell => fit(cell, 37mm))),
    )
  }
  heading(level: 2, one.title + if one.runs != () [, the latest list])
  banner(sticky: true, one.headline)
  text(size: 8.5pt, facts(one.facts))
  if one.candidates != () {
    heading(level: 2)[Candidates, with rank and score]
    grid(
      columns: (card-width,) * per-row,
      column-gutter: card-gap,
      row-gutter: 2.6mm,
      ..one.candidates.map(card),
    )
  }
  if one.comments != () {
    heading(level: 2)[What reviewers said of candidates who are not leads]
    listing(
      (44mm, 28mm, 16mm, 1fr),
      ("Candidate", "Reviewer", "Mark", "Comment"),
      one.comments.map(said => (
        said.place + if said.who != "" [: #fit(said.who, 41mm)],
        fit(said.by, 25mm),
        mark(said.mark),
        fit(said.notes, 83mm),
      )),
    )
  }
  if one.unprinted != "" { par(quiet(size: 8pt, one.unprinted)) }
}

#letterhead[Search report]
#let half = (page-width - 6mm) / 2
#let (notes, short) = (true, false).map(wanted => data.facts.filter(fact => (
  (fact.first() == "Notes" or fact.last().len() > 200) == wanted
)))
#let split = calc.ceil(short.len() / 2)
#grid(
  columns: (half, half),
  column-gutter: 6mm,
  facts(short.slice(0, split), width: half), facts(short.slice(split), width: half),
)
#if data.not_whole != "" { banner(colour: amber, fill: cream, data.not_whole) }
= Outcome
#data.outcomes.map(summary).join()
#if data.outcomes == () { banner[This case has no image or search yet.] }
#v(1mm)
#data.outcomes.map(reasons).join()
#if notes != () {
  heading[About the case]
  facts(notes)
}
#data.searches.map(search).join()
#if data.other_runs != () {
  heading[Other searches]
  par[These have a line each. The disclosure bundle has their images and whole lists.]
  listing(
    (11mm, 36mm, 1fr, 15mm, 17mm, 48mm),
    ("Run", "Time (UTC) and user", "Images", "People", "Anyone stood out", "First candidates' ids"),
    data.other_runs.map(line => line.map(cell => fit(cell, 33mm))),
  )
}

= Method and limits
#set text(size: 8.5pt)
#facts(data.method)
#for limit in data.limits { par(limit) }
#if data.unsaid != () { par(quiet(data.unsaid)) }
#spelled-note
