"""The workbench's web application. It answers only its own page, and only with the token."""

import hmac
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException

from rolelogic.errors import RolelogicError
from rolelogic.pages import rendering
from rolelogic.pages.rule_file import Changed, Contents, RuleFile
from rolelogic.pages.session import Reply
from rolelogic.pages.worker import Worker
from rolelogic.syntax.document import Document

LOOPBACK = "127.0.0.1"
LARGEST = 4 * 2**20  # bytes of a request
_LONGEST_TEXT = 100_000
_ACTIONS = {  # of a session, with their arguments
    "labels": (),
    "warnings": (),
    "diff": (),
    "explain": ("key",),
    "why_not": ("role", "words"),
    "query": ("conditions",),
    "prove": ("conditions",),
}


def application(
    worker: Worker, file: RuleFile | None, documents: Sequence[Document], token: str
) -> Flask:
    """No request names a path: `file` is the only one that is read for the page or written."""
    app = Flask(__name__, static_folder=None)
    app.config.update(TRUSTED_HOSTS=[LOOPBACK, "localhost"], MAX_CONTENT_LENGTH=LARGEST)
    assets = rendering.Assets.of("page", "workbench")

    @app.before_request
    def refuse_other_origins() -> None:
        own = f"http://{request.host}"  # this raises for a host that is not trusted
        foreign = request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
        followed_link = request.path == "/" and request.headers.get("Sec-Fetch-Dest") == "document"
        if request.headers.get("Origin", own) != own or (foreign and not followed_link):
            abort(403, "The workbench answers only its own page.")

    @app.before_request
    def require_token() -> None:
        """Not a cookie, which a browser would send to other users' servers on other ports."""
        given = request.authorization.token if request.authorization else request.args.get("token")
        if not hmac.compare_digest((given or "").encode(errors="replace"), token.encode()):
            abort(403, "Open the address that `rolelogic serve` printed, with its token.")

    @app.after_request
    def protect(response: Response) -> Response:
        policy = f"{assets.policy}; connect-src 'self'; frame-ancestors 'none'"
        response.headers["Content-Security-Policy"] = policy
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["Cache-Control"] = "no-store"
        return response

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> tuple[Reply, int]:
        return {"error": error.description}, error.code or 500

    @app.errorhandler(RolelogicError)
    def failed(error: RolelogicError) -> tuple[Reply, int]:
        return {"error": str(error)}, 409 if isinstance(error, Changed) else 422

    @app.get("/")
    def page() -> str:
        name, names = str(file.path) if file else "", [document.id for document in documents]
        return rendering.whole("workbench.html", assets=assets, file=name, documents=names)

    @app.get("/documents/<int:number>")
    def text(number: int) -> Reply:
        return {"text": document(number).text}

    @app.get("/rules")
    def rules() -> Reply:
        return asdict(file.read() if file else Contents("", ""))

    @app.put("/rules")
    def save() -> Reply:
        if file is None:
            abort(403, "There is no file to save to; start the workbench with --rules FILE.")
        return {"version": file.write(_field("rules"), _field("version"))}

    @app.post(f"/<any({', '.join(_ACTIONS)}):action>")
    def answer(action: str) -> Reply:
        number = _body().get("document")
        given = _field("text") if number is None else document(number)
        if isinstance(given, str) and len(given) > _LONGEST_TEXT:
            abort(413, f"The text has more than {_LONGEST_TEXT:,} characters; `diff` takes any.")
        return worker.ask(given, action, _field("rules"), *map(_field, _ACTIONS[action]))

    def document(number: object) -> Document:
        if not (isinstance(number, int) and 0 <= number < len(documents)):
            abort(404, "There is no such document.")
        return documents[number]

    return app


def _body() -> dict[str, Any]:
    """JSON only, which a form on another site cannot send."""
    body = request.get_json()
    if not isinstance(body, dict):
        abort(400, "The request must be a JSON object.")
    return body


def _field(name: str) -> str:
    value = _body().get(name)
    if not isinstance(value, str):
        abort(400, f"The request lacks the text `{name}`.")
    return value.encode(errors="replace").decode()  # a browser may send half of a surrogate pair
