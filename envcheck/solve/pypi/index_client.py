"""The one HTTP client for package indexes. It goes by the same settings as the uv that envcheck runs."""

import os
import re
import ssl
import time
from collections.abc import Mapping
from typing import Any

import httpx2
from msgspec import Struct
from unearth.auth import MultiDomainBasicAuth
from unearth.fetchers import PyPIClient

from envcheck.project.requirements import INDEX_FOR
from envcheck.solve.pypi.pip_settings import Options, index_address, read_pip_settings, usual_index, uv_environment
from envcheck.solve.pypi.uv_config import indexes_with_logins, users_settings, with_login

_BUSY = (408, 429, 500, 502, 503, 504)
_LONGEST_WAIT = 60


class Places(Struct, frozen=True):
    """Where uv would look for packages, in its order of priority."""

    indexes: list[str]
    folders: list[str]  # Pages or folders that list files.
    ties: dict[str, str]  # The one index of a package.
    takes_first: bool  # A package comes from the first index that has its name.


def places_for(options: Options) -> Places:
    env, arguments = uv_environment(options)
    own = users_settings()
    listed = [item for item in own.get("index", ()) if not item.get("explicit")]
    folders = [*env.get("UV_FIND_LINKS", "").split(","), *own.get("find-links", ())]
    folders += [item["url"] for item in listed if item.get("format") == "flat"]
    indexes = f"{env.get('UV_INDEX', '')} {env.get('UV_EXTRA_INDEX_URL', '')}".split()
    indexes += [item["url"] for item in listed if not item.get("default") and item["url"] not in folders]
    indexes += [*own.get("extra-index-url", ()), env.get("UV_DEFAULT_INDEX") or usual_index()]
    if "--no-index" in arguments or own.get("no-index"):
        indexes = []
    ties = dict(value.split(" ", 1) for option, value in options if option == INDEX_FOR)
    return Places(
        [with_login(re.sub(r"^[\w.-]+=", "", address)) for address in indexes],
        list(filter(None, folders)),
        {name: index_address(address) for name, address in ties.items()},
        env["UV_INDEX_STRATEGY"] == "first-index",
    )


def client_for(options: Options, places: Places) -> Any:
    """Return a client with the user's certificates, proxy and logins. unearth's own protocol does not accept it."""
    env, _ = uv_environment(options)
    client = _PatientClient(
        trusted_hosts=[*env.get("UV_INSECURE_HOST", "").split(), *users_settings().get("allow-insecure-host", ())],
        verify=_certificates(env),
        timeout=float(env.get("UV_HTTP_TIMEOUT", 30)),
        proxy=read_pip_settings().get("proxy"),
        follow_redirects=True,
    )
    retries = env.get("UV_HTTP_RETRIES", "")
    client.retries = int(retries) if retries.isdecimal() else client.retries
    addresses = [*indexes_with_logins(), *places.indexes, *places.ties.values()]
    client.auth = MultiDomainBasicAuth(prompting=False, index_urls=addresses)
    return client


def _certificates(env: Mapping[str, str]) -> ssl.SSLContext:
    context = ssl.create_default_context(cafile=env.get("SSL_CERT_FILE") or None)
    for folder in filter(os.path.isdir, env.get("SSL_CERT_DIR", "").split(os.pathsep)):
        context.load_verify_locations(capath=folder)
        for entry in os.scandir(folder):  # OpenSSL finds only files that are named by their hash, and uv finds all.
            if entry.name.endswith((".pem", ".crt")) and not entry.is_symlink():
                context.load_verify_locations(cafile=entry.path)
    if "SSL_CLIENT_CERT" in env:
        context.load_cert_chain(env["SSL_CLIENT_CERT"])
    return context


class _PatientClient(PyPIClient):
    """Asks again where the index is busy, after as long as it says, as pip and uv do."""

    retries = 3

    def send(self, request: httpx2.Request, **keywords: Any) -> httpx2.Response:
        for attempt in range(self.retries):
            response = super().send(request, **keywords)
            if response.status_code not in _BUSY:
                return response
            response.close()
            asked = response.headers.get("Retry-After", "")
            time.sleep(min(int(asked), _LONGEST_WAIT) if asked.isdecimal() else 0.25 * 2**attempt)
        return super().send(request, **keywords)
