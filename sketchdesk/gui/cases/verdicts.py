"""The leads and verdicts of one person sought, as a page of text."""

import html
from collections.abc import Sequence

from sketchdesk.core.cases.case import Sought
from sketchdesk.core.cases.reviews import Lead, Verdict
from sketchdesk.gui.common.wording import local_time, sentence
from sketchdesk.gui.review.fact_sheet import html_table, html_warnings
from sketchdesk.services.casework.reviews import Reviews


def verdicts_html(reviews: Reviews, sought: Sought, leads: Sequence[Lead]) -> str:
    """Each lead has an image named `face:` and the key of its photo."""
    verdicts = reviews.verdicts(sought.key)
    warnings = reviews.warnings(verdicts)
    parts = [_about(sought), *(_lead(lead, warnings) for lead in leads)]
    if verdicts:
        rows = map(_verdict, verdicts)
        parts += "<h4>Verdicts</h4>", html_warnings(warnings), html_table(rows, ruled=True)
    return "".join(parts)


def lead_name(lead: Lead) -> str:
    return f"{lead.name} ({lead.person})" if lead.name else lead.person


def _lead(lead: Lead, said_below: list[str]) -> str:
    place = f" Best rank {lead.rank:,}, in run {lead.run}." if lead.rank else ""
    lines = f"{lead.state_in_words}.{place}", *(one.in_words() for one in lead.opinions)
    text = "<br>".join(map(html.escape, lines))
    doubts = html_warnings(one for one in lead.warnings if one not in said_below)
    picture = f"<td width=112><img src='face:{lead.photo}' width=102 height=120></td>"
    name = html.escape(lead_name(lead))
    cells = f"{picture}<td><b>{name}</b><br>{text}{doubts}</td>"
    return f"<table width='100%' style='margin-top: 8px'><tr>{cells}</tr></table>"


def _verdict(verdict: Verdict) -> tuple[str, str]:
    where = f" at {verdict.computer}" if verdict.computer else ""
    when = f"{local_time(verdict.time)}, " if verdict.time else ""
    how = "adjudication" if verdict.adjudication else verdict.coverage()
    what = f"{verdict.outcome.capitalize()} ({'blind; ' * verdict.blind}{how})"
    return (
        f"{verdict.reviewer}\n{when}account {verdict.user}{where}",
        "\n".join(filter(None, (what, verdict.comment))),
    )


def _about(sought: Sought) -> str:
    text = f"<h3>{html.escape(sought.label)}</h3>"
    if sought.description:
        text += f"<p>{html.escape(sought.description)}</p>"
    if known := sought.identification:
        who = html.escape(f"{known.name} ({known.person})" if known.name else known.person)
        how = html.escape(
            f"{sentence(known.evidence)} Recorded {local_time(known.time)} by {known.user}."
        )
        text += f"<p style='margin-bottom: 10px'><b>Identified as {who}.</b><br>{how}</p>"
    return text
