"""Whatever is wrong with an input, its reader gives a result or a message, soon and in little memory.

For a long search, set TONGUESYNTH_EXAMPLES to some thousands.
"""

import json
import os

import pytest
from fastapi.testclient import TestClient
from hypothesis import HealthCheck, Phase, given, settings

from articulatory.core.errors import InputError
from synth.server.app import create_app
from synth.synthesizer import Synthesizer
from tests.parsers.damage import damaged, within_limits
from tests.parsers.samples import SAMPLES

EXAMPLES = int(os.environ.get("TONGUESYNTH_EXAMPLES", 40))


def each_damage(name, content, check, *, slow=False):
    @settings(
        max_examples=EXAMPLES // (4 if slow else 1),
        derandomize=True,
        deadline=None,
        phases=[Phase.generate],  # the damage is small already
        suppress_health_check=list(HealthCheck),
    )
    @given(damaged(name, content))
    def within(bad):
        with within_limits():
            check(bad)

    within()


@pytest.mark.parametrize("name", SAMPLES)
def test_damage_gives_a_result_or_a_message_that_names_the_file(tmp_path, name):
    (read, content, named, slow), path = SAMPLES[name], tmp_path / name
    if callable(content):
        content(path)
    else:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    read(path)

    def check(bad):
        path.write_bytes(bad)
        try:
            read(path)
        except InputError as error:
            assert (name if named is None else named) in str(error)

    each_damage(name, path.read_bytes(), check, slow=slow)


@pytest.mark.parametrize(
    ("route", "message"),
    [
        ("stream", {"text": "Tea.", "voice": "own", "rate": 1.5, "language": "en", "each_line": True}),
        ("say.wav", {"labels": "0 0.1 ʃ\n0.1 0.3 i\n", "phoneset": "ipa", "r": "bunched", "accent": "gb"}),
        ("animate", {"text": "Tea.", "force": True, "accent": "us", "voice": "own"}),
    ],
)
def test_a_damaged_request_is_answered_or_refused(route, message):
    app = create_app({"own": Synthesizer()}, max_characters=100)
    with TestClient(app, base_url="http://127.0.0.1", headers={"Content-Type": "application/json"}) as client:

        def check(body):
            answer = client.post(f"/api/{route}", content=body)
            assert answer.status_code == 200 or (answer.status_code < 500 and answer.json()["detail"])

        if route == "animate":
            message = message | {"audio": client.post("/api/say", json={"text": "Tea."}).json()["audio"]}
        assert client.post(f"/api/{route}", json=message).status_code == 200
        each_damage("request.json", json.dumps(message).encode(), check, slow=True)
