"""An OpenID Connect provider on loopback, for public clients with PKCE. It signs `subject` in unasked."""

import base64
import hashlib
import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import ec, rsa

CLIENT_ID = "facedown-page"
NEW_KEY = {
    "ES256": lambda: ec.generate_private_key(ec.SECP256R1()),
    "RS256": lambda: rsa.generate_private_key(65537, 2048),
}


class Provider:
    """Serves inside a `with` block. Give a worker its `settings`."""

    def __init__(self):
        self.subject, self.claims = "ann", {"name": "Ann"}  # of whoever comes to /authorize
        self.denies = False  # /authorize answers "access_denied"
        self.is_down = False  # every endpoint answers 503
        self.answering = threading.Event()  # clear it, and every request hangs until it is set
        self.answering.set()
        self.requests = []  # their paths
        self._keys, self._grants = [], {}
        self.rotate()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.provider = self
        self.issuer = f"http://127.0.0.1:{self._server.server_port}"
        self.settings = {"jwt_issuer": self.issuer, "jwt_audience": CLIENT_ID, "jwks": f"{self.issuer}/jwks"}

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.answering.set()
        self._server.shutdown()
        self._server.server_close()

    def rotate(self, algorithm="ES256", keep_old=True):
        """Signs with a new key from now on."""
        self._keys = [*self._keys * keep_old, (secrets.token_hex(4), algorithm, NEW_KEY[algorithm]())]

    def token(self, subject=None, headers=None, **claims):
        """An ID token. A claim given as None is left out."""
        now, (key_id, algorithm, key) = int(time.time()), self._keys[-1]
        usual = {"iss": self.issuer, "aud": CLIENT_ID, "sub": subject or self.subject, "iat": now}
        claims = usual | {"exp": now + 600} | claims
        claims = {name: value for name, value in claims.items() if value is not None}
        return jwt.encode(claims, key, algorithm, {"kid": key_id} if headers is None else headers)

    def jwks(self):
        return {
            "keys": [
                jwt.get_algorithm_by_name(algorithm).to_jwk(key.public_key(), as_dict=True)
                | {"kid": key_id, "alg": algorithm, "use": "sig"}
                for key_id, algorithm, key in self._keys
            ]
        }

    def answer(self, method, path, fields):
        """A status, and JSON or the URL of a redirect."""
        self.requests.append(path)
        self.answering.wait()
        if self.is_down:
            return 503, {"error": "temporarily_unavailable"}
        match method, path:
            case "GET", "/.well-known/openid-configuration":
                return 200, self._discovery()
            case "GET", "/jwks":
                return 200, self.jwks()
            case "GET", "/authorize":
                return self._authorize(fields)
            case "POST", "/token":
                return self._redeem(fields)
            case "OPTIONS", _:
                return 200, {}
        return 404, {"error": "not_found"}

    def _discovery(self):
        return {
            "issuer": self.issuer,
            "authorization_endpoint": f"{self.issuer}/authorize",
            "token_endpoint": f"{self.issuer}/token",
            "jwks_uri": f"{self.issuer}/jwks",
            "response_types_supported": ["code"],
            "subject_types_supported": ["public"],
            "id_token_signing_alg_values_supported": list(NEW_KEY),
            "token_endpoint_auth_methods_supported": ["none"],
            "code_challenge_methods_supported": ["S256"],
        }

    def _authorize(self, asked):
        back = asked.get("redirect_uri", "")
        if asked.get("client_id") != CLIENT_ID or not back or "#" in back:
            return 400, {"error": "invalid_request"}
        has_pkce = asked.get("code_challenge_method") == "S256" and "code_challenge" in asked
        if not (has_pkce and asked.get("response_type") == "code" and "openid" in asked.get("scope", "")):
            result = {"error": "invalid_request"}
        elif self.denies:
            result = {"error": "access_denied"}
        else:
            result = {"code": secrets.token_urlsafe()}
            self._grants[result["code"]] = asked, self.subject, self.claims
        state = {"state": asked["state"]} if "state" in asked else {}
        return 302, back + ("&" if "?" in back else "?") + urlencode(result | state)

    def _redeem(self, form):
        asked, subject, claims = self._grants.pop(form.get("code"), ({}, None, None))
        digest = hashlib.sha256(form.get("code_verifier", "").encode()).digest()
        if (
            form.get("grant_type") != "authorization_code"
            or base64.urlsafe_b64encode(digest).decode().rstrip("=") != asked.get("code_challenge")
            or any(form.get(name) != asked[name] for name in ("client_id", "redirect_uri"))
        ):
            return 400, {"error": "invalid_grant"}
        id_token = self.token(subject, **{"nonce": asked.get("nonce")} | claims)
        return 200, {"access_token": secrets.token_urlsafe(), "token_type": "Bearer", "id_token": id_token}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, form = urlsplit(self.path), self.rfile.read(int(self.headers.get("content-length", 0))).decode()
        status, answer = self.server.provider.answer(
            self.command, url.path, dict(parse_qsl(form or url.query))
        )
        body = b"" if status == 302 else json.dumps(answer).encode()
        self.send_response(status)
        self.send_header(*("location", answer) if status == 302 else ("content-type", "application/json"))
        self.send_header("content-length", str(len(body)))
        self.send_header("access-control-allow-origin", "*")
        self.send_header("access-control-allow-headers", "*")
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_OPTIONS = do_GET

    def log_message(self, *_):
        pass
