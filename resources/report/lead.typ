// The lead sheet. Each is exactly one page: the faces shrink first, and then the text.
#import "common.typ": *
#show: paper.with("Lead sheet", numbered: false)
#let column-width = (page-width - 8mm) / 2
#let (largest-face, smallest-face) = (column-width * 160 / 136, 58mm)

#let above-faces(one) = {
  letterhead[Lead sheet]
  grid(
    columns: (1fr,) * one.facts.len(),
    column-gutter: 4mm,
    row-gutter: 0.6em,
    ..one.facts.map(fact => quiet(size: 0.88em, fact.first())),
    ..one.facts.map(fact => strong(fit(fact.last(), 40mm))),
  )
}

#let signature(name) = stack(
  spacing: 1.6mm,
  v(9mm),
  line(length: 100%, stroke: 0.5pt + grey),
  fit(name, 38mm),
  quiet(size: 0.8em)[Signature and date],
)

#let sheet(one, face-height, size) = block(width: page-width, {
  set text(size: size)
  show heading.where(level: 2): set text(size: size + 1pt)
  above-faces(one)
  let face(path) = picture(path, face-height * 136 / 160, height: face-height)
  grid(
    columns: (column-width, column-width),
    column-gutter: 8mm,
    row-gutter: 2.2mm,
    inset: (_, y) => if y == 0 { (top: 2mm) } else if y == 2 { (top: 1mm) } else { 0mm },
    ..(one.image_title, one.state).map(text.with(size: size + 1pt, weight: "bold", fill: navy)),
    face(one.image), face(one.photo),
    facts(one.about, width: column-width), facts(one.record, width: column-width),
  )
  if one.source != "" { par(quiet(size: 0.8em, one.source)) }
  heading(level: 2)[Reasons]
  grid(
    columns: (1fr,) * calc.min(one.reasons.len(), 2),
    column-gutter: 8mm,
    row-gutter: 3mm,
    ..one.reasons.map(statement.with(width: column-width)),
  )
  warnings(one.warnings)
  heading(level: 2)[Limits]
  par(strong(data.limits.first()))
  for limit in data.limits.slice(1) { par(text(size: 0.92em, limit)) }
  spelled-note
  grid(columns: (1fr,) * one.signers.len(), column-gutter: 6mm, ..one.signers.map(signature))
})

#let page-of(one) = layout(room => {
  for size in (9pt, 8.5pt, 8pt, 7.5pt, 7pt) {
    let spare = room.height - 1mm - measure(sheet(one, smallest-face, size)).height
    if spare > 18mm or (spare > 0mm and size <= 8pt) {
      return sheet(one, calc.min(largest-face, smallest-face + spare), size)
    }
  }
  let whole = sheet(one, smallest-face, 7pt)
  scale((room.height - 1mm) / measure(whole).height * 100%, reflow: true, whole)
})

#data.sheets.map(page-of).join(pagebreak())
