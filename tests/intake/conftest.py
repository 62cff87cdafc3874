import random

import pytest


@pytest.fixture
def mutations():
    """Seeded damage: bytes changed, dropped, repeated or cut off."""

    def mutate(original, count, alphabet=bytes(range(256))):
        chance = random.Random(len(original))
        for _ in range(count):
            data = bytearray(original)
            for _ in range(chance.randint(1, 4)):
                at = chance.randrange(len(data) + 1)
                size = chance.choice([0, 1, 1, 1, 1, 1, 5, 30, len(data)])
                new = [bytes(chance.choices(alphabet)), b"", data[at : at + 20] * 2, b"99999"]
                data[at : at + size] = chance.choices(new, [6, 1, 1, 1])[0]
            yield bytes(data)

    return mutate


@pytest.fixture
def write(tmp_path):
    def write_file(name, content=b""):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file
