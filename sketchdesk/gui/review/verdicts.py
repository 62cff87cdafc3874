"""The leads and verdicts of one person sought, as a page of text."""

import html

from sketchdesk.core.reviews import Lead, Verdict
from sketchdesk.gui.common.wording import local_time
from sketchdesk.gui.review.fact_sheet import html_table, html_warnings
from sketchdesk.services.casework.reviews import Reviews


def verdicts_html(reviews: Reviews, sought: int, *, faces: bool = False) -> str:
    """With `faces`, each lead has an image named `face:` and the key of its photo."""
    verdicts = reviews.verdicts(sought)
    warnings = reviews.warnings(verdicts)
    parts = [_lead(lead, warnings, faces) for lead in reviews.leads(sought)]
    if verdicts:
        rows = map(_verdict, verdicts)
        parts += "<h4>Verdicts</h4>", html_warnings(warnings), html_table(rows, ruled=True)
    return "".join(parts)


def lead_name(lead: Lead) -> str:
    return f"{lead.name} ({lead.person})" if lead.name else lead.person


def _lead(lead: Lead, said_below: list[str], face: bool) -> str:
    place = f" Best rank {lead.rank:,}, in run {lead.run}." if lead.rank else ""
    lines = f"{lead.state_in_words}.{place}", *(one.in_words() for one in lead.opinions)
    text = "<br>".join(map(html.escape, lines))
    doubts = html_warnings(one for one in lead.warnings if one not in said_below)
    picture = f"<td width=112><img src='face:{lead.photo}' width=102 height=120></td>" * face
    name = html.escape(lead_name(lead))
    cells = f"{picture}<td><b>{name}</b><br>{text}{doubts}</td>"
    return f"<table width='100%' style='margin-bottom: 8px'><tr>{cells}</tr></table>"


def _verdict(verdict: Verdict) -> tuple[str, str]:
    where = f" at {verdict.computer}" if verdict.computer else ""
    when = f"{local_time(verdict.time)}, " if verdict.time else ""
    how = "adjudication" if verdict.adjudication else verdict.coverage()
    what = f"{verdict.outcome.capitalize()} ({'blind; ' * verdict.blind}{how})"
    return (
        f"{verdict.reviewer}\n{when}account {verdict.user}{where}",
        "\n".join(filter(None, (what, verdict.comment))),
    )
