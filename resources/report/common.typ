// What the report and the lead sheet share. sketchdesk/reports/pdf.py supplies content.json.
#let data = json("content.json")
#let (navy, grey, rule, wash) = ("1f3a5f", "59636e", "c9d1d9", "f3f5f8").map(rgb)
#let (rust, amber, cream) = ("9a3412", "8a5a00", "fdf6e7").map(rgb)
#let (page-width, label-width) = (174mm, 24mm)
#let quiet = text.with(fill: grey)

// Text that may break inside a word, but only inside one too wide for its column.
#let fit(value, width) = {
  let long = regex("[^\s/-]{11,}")
  if not value.contains(long) { return value }
  context value.replace(long, found => {
    let word = found.text
    if measure(word).width > width - 1mm { word.clusters().join(sym.zws) } else { word }
  })
}

#let facts(pairs, width: page-width) = grid(
  columns: (label-width, 1fr),
  row-gutter: 0.7em,
  ..pairs.map(((label, value)) => (quiet(label), fit(value, width - label-width))).flatten(),
)

#let picture(path, width, height: auto, absent: "not available") = block(
  width: width,
  height: if height == auto { width * 160 / 136 } else { height },
  fill: wash,
  stroke: 0.4pt + rule,
  if path == none { align(center + horizon, quiet(absent)) } else {
    image(path, width: 100%, height: 100%, fit: "contain")
  },
)

#let banner(body, colour: navy, fill: wash, ..rest) = block(
  width: 100%,
  fill: fill,
  stroke: (left: 2pt + colour),
  inset: (x: 3mm, y: 2.6mm),
  ..rest,
  body,
)

#let warnings(texts) = if texts.len() > 0 {
  banner(colour: amber, fill: cream, {
    block(below: 0.8em, sticky: true, text(fill: amber, weight: "bold")[Warnings])
    list(..texts.map(one => fit(one, page-width - 12mm)))
  })
}

#let statement(one, width: page-width) = block(above: 0.9em, below: 0.9em, {
  [#strong(fit(one.by, width)) #one.says.]
  for note in one.notes { linebreak() + fit(note, width) }
  if "how" in one { linebreak() + quiet(size: 0.88em, one.how) }
})

#let letterhead(title) = block(
  width: 100%,
  stroke: (bottom: 1.4pt + navy),
  inset: (bottom: 3mm),
  below: 4mm,
  {
    let name = text(size: 17pt, weight: "bold", fill: navy, title)
    if data.heading == () { return name }
    let lines = data.heading.map(line => fit(line, 115mm))
    grid(
      columns: (1fr, auto),
      column-gutter: 6mm,
      align: bottom,
      stack(
        spacing: 2mm,
        text(size: 13pt, weight: "bold", fill: navy, lines.first()),
        ..lines.slice(1).map(quiet.with(size: 8.5pt)),
      ),
      name,
    )
  },
)

#let spelled-note = if data.spelled {
  quiet(size: 0.88em)[
    A code such as [U+738B] is the Unicode number of a sign that the exporting computer could not
    print.
  ]
}

#let paper(title, numbered: true, body) = {
  set document(title: title + ", case " + data.case, author: "SketchDesk", keywords: data.template)
  set text(font: "Noto Sans", size: 9pt, overhang: false)
  set par(leading: 0.6em, spacing: 1em)
  set page(
    paper: "a4",
    margin: (x: 18mm, top: 20mm, bottom: 21mm),
    header: align(right, text(size: 8pt, fill: rust, weight: "bold", data.notice)),
    footer: quiet(size: 7pt, grid(
      columns: (1fr, 24mm),
      align: (left, right),
      fit("Case " + data.case + ". Exported " + data.exported + ".", page-width - 24mm),
      if numbered { context [Page #counter(page).display() of #counter(page).final().first()] },
    )),
  )
  show heading: set text(fill: navy)
  show heading.where(level: 1): set text(size: 13pt)
  show heading.where(level: 1): set block(above: 7mm, below: 3.5mm)
  show heading.where(level: 2): set text(size: 10pt)
  show heading.where(level: 2): set block(above: 1.5em, below: 0.8em)
  body
}
