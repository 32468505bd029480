"""Reading, packing and simulating the recording."""

import io
import pickle
import zipfile
from unittest.mock import patch

import numpy as np
import pytest

from spikekit.data import recording
from spikekit.data.recording import RecordingError


def session(**changes):
    rng = np.random.default_rng(0)
    arrays = {
        "spks": rng.poisson(0.3, (3, 50, 90)).astype(np.int8),
        "brain_area": np.array(["VISp", "MD", "VISp"]),
        "contrast_left": np.zeros(50),
        "contrast_right": np.arange(50) % 2 / 2,
        "response": np.arange(50) % 3 - 1.0,
        "bin_size": 0.01,
    }
    file = io.BytesIO()
    np.savez_compressed(file, **{k: v for k, v in (arrays | changes).items() if v is not None})
    return file.getvalue()


def with_raw_spikes(content):
    file = io.BytesIO(session(spks=None))
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("spks.npy", content)
    return file.getvalue()


def header(shape):
    file = io.BytesIO()
    fields = {"descr": "|u1", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file, fields)
    return file.getvalue()


@pytest.fixture
def read(tmp_path):
    def read_bytes(content):
        (tmp_path / "session.zip").write_bytes(content)
        return recording.read(tmp_path / "session.zip")

    return read_bytes


def test_a_file_with_no_start_time_begins_half_a_second_early(read):
    found = read(session(bin_size=np.float32(0.01), unused=np.array([{}])))
    assert found.bins(0.05, 0.25) == (55, 75)
    assert found.bins(-2, 2) == (0, 90)
    assert found.spikes_in("VISp").shape == (2, 50, 90)
    assert (found.simulated, found.credit) == (False, recording.CREDIT)


def test_packing_keeps_everything_and_ignores_the_clock(read):
    first = read(session(t0=-0.1, neuron_index=[4, 7, 9], attribution="A credit", simulated=True))
    packed = recording.pack(first)
    again = read(packed)
    assert all(np.array_equal(value, vars(again)[key]) for key, value in vars(first).items())
    assert (again.start, again.credit, again.label) == (-0.1, "A credit", "Simulated recording")
    with patch("time.time", return_value=2e9):
        assert recording.pack(again) == packed


def test_counts_pack_alike_however_they_were_stored(read):
    plain = read(session())
    other = read(session(spks=np.asfortranarray(plain.spikes, float)))
    assert recording.pack(other) == recording.pack(plain)


def test_load_prefers_the_bundled_file(tmp_path, monkeypatch):
    monkeypatch.setattr(recording, "BUNDLED", tmp_path / "recording.npz")
    recording.BUNDLED.write_bytes(session())
    assert recording.load.__wrapped__().spikes.shape == (3, 50, 90)


def test_the_simulated_recording_is_seeded_cached_and_read_only():
    loaded = recording.load()
    assert loaded.simulated and loaded is recording.load()
    assert np.array_equal(loaded.spikes, recording.load.__wrapped__().spikes)
    arrays = [value for value in vars(loaded).values() if isinstance(value, np.ndarray)]
    assert len(arrays) == 6 and not any(array.flags.writeable for array in arrays)


BAD_FILES = {
    "empty": (b"", "not a whole .npz"),
    "web page": (b"<html>Not found</html>", "not a whole .npz"),
    "truncated": (session()[:-200], "cut short"),
    "pickle": (pickle.dumps({"spks": [1]}), "pickle"),
    "pickled array": (
        session(brain_area=np.array(["VISp"] * 3, object)),
        "`brain_area` is pickled",
    ),
    "corrupt": (session()[:300] + bytes(40) + session()[340:], "`spks` is damaged"),
    "not an array": (with_raw_spikes(b"text"), "`spks` is damaged"),
    "false shape": (with_raw_spikes(header((10**6,) * 3)), "`spks` is damaged"),
    "other arrays": (session(spks=None, response=None), "lacks `spks`, `response`"),
    "flat spikes": (session(spks=np.ones((3, 50))), r"shape \(neurons, trials, bins\)"),
    "axes swapped": (session(spks=np.ones((3, 90, 50))), "`response` to be 90 numbers"),
    "rates": (session(spks=np.full((3, 50, 90), 0.5)), "whole counts"),
    "negative": (session(spks=np.full((3, 50, 90), -1)), "whole counts"),
    "NaN": (session(spks=np.full((3, 50, 90), np.nan)), "whole counts"),
    "too few areas": (session(brain_area=["VISp"]), "`brain_area` to be 3 names"),
    "no VISp": (session(brain_area=["MD"] * 3), "no neurons in VISp"),
    "text": (session(contrast_left=["a"] * 50), "`contrast_left` to be 50 numbers"),
    "other bins": (session(bin_size=10), "10 ms bins"),
    "other responses": (session(response=np.full(50, 2)), "-1, 0 or 1"),
    "no turns": (session(response=np.zeros(50)), "with a turn"),
    "one label": (session(contrast_right=np.ones(50)), "at least 20 trials"),
    "ends early": (session(spks=np.ones((3, 50, 40))), "from -0.5 to -0.1 s"),
    "starts late": (session(t0=0.2), "from 0.2 to 1.1 s"),
    "newer": (session(format=2), "another version"),
}


@pytest.mark.parametrize("kind", BAD_FILES)
def test_a_bad_file_gets_one_sentence(read, kind):
    content, cause = BAD_FILES[kind]
    with pytest.raises(RecordingError, match=rf"^\S*session.zip .*{cause}.*\.$"):
        read(content)


def test_any_damaged_byte_is_refused_or_harmless(read):
    content, rng = session(), np.random.default_rng(0)
    whole, refused = recording.pack(read(content)), 0
    for place in rng.choice(len(content), 300):
        damaged = bytearray(content)
        damaged[place] ^= rng.integers(1, 256)
        try:
            assert recording.pack(read(damaged)) == whole
        except RecordingError:
            refused += 1
    assert refused > 200


def test_an_oversized_file_is_refused_before_it_is_unpacked(read, monkeypatch):
    monkeypatch.setattr(recording, "MAX_BYTES", 10_000)
    monkeypatch.setattr(np.lib.format, "read_array", None)
    with pytest.raises(RecordingError, match="too large"):
        read(session())


def test_a_missing_file_or_a_folder_is_named(tmp_path):
    for path in (tmp_path, tmp_path / "absent.npz"):
        with pytest.raises(RecordingError, match=f"{path} cannot be read"):
            recording.read(path)
