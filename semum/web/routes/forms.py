"""The pages on which data comes in and people are let in."""

from typing import Any

from flask import Response, request, url_for

from semum.access.caller import Caller
from semum.errors import BadOption, Forbidden, Refused, TooLarge
from semum.serving.service import Service
from semum.web import html
from semum.web.arguments import MULTIPART
from semum.web.routes.data import uploads
from semum.web.routing import Allow, route

_TEXTS = "user", "source", "account"
_CHOICES = {"date_order": ("dmy", "mdy"), "decimal": ("point", "comma")}


@route("GET /import", Allow.SIGNED_IN, lenient=True)
def import_page(service: Service, caller: Caller, user: str | None = None) -> Response:
    return html.page("import.html", owner=caller.user or user, choices=service.semum.choices())


@route("POST /upload", Allow.SIGNED_IN, takes=[MULTIPART])
def upload(service: Service, caller: Caller) -> Response:
    """As POST /import, with the summary or the faults as a page."""
    try:
        files = uploads(service)
        options: dict[str, Any] = {name: request.form.get(name, "").strip() or None for name in _TEXTS}
        options |= {name: given for name, known in _CHOICES.items() if (given := request.form.get(name)) in known}
        status, outcome = 200, dict[str, object](report=service.import_data(caller, *files, **options))
    except Refused as error:
        status, outcome = 422, {"refusal": error}
    except (BadOption, Forbidden, TooLarge) as error:
        status, outcome = 403 if isinstance(error, Forbidden) else 400, {"error": str(error)}
    owner = caller.user or request.form.get("user", "").strip()
    return html.page("import.html", status, owner=owner, choices=service.semum.choices(), **outcome)


@route("POST /invitations", Allow.ADMIN)
def invite(service: Service, user: str) -> Response:
    """A login link for a person, who is added if new."""
    token = service.semum.create_token(user := user.strip())
    path = url_for("login.login", token=token).removeprefix(request.script_root)
    is_local = service.base.startswith("http://localhost:")  # the default, whatever port is served
    root = request.root_url if is_local else service.base
    return html.page("invitation.html", invited=user, link=root + path.removeprefix("/"))
