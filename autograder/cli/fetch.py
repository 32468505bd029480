"""The command that downloads the real recording for lesson 5."""

from pathlib import Path

import click

from autograder.errors import UserError

URL = "https://programminginneuroscience.com/wp-content/uploads/2026/09/steinmetz_session11.zip"
SHA256 = "9c055f1248670cd39c15f6ebba5e1d5dac72cda8a15778221aaf8fc379d6417b"
TIMEOUT = 30  # seconds of silence from the server


@click.command()
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default="steinmetz_session11.npz",
    show_default=True,
    help="Where to save it.",
)
def fetch(out: Path) -> None:
    """Download the real recording for lesson 5, and check its SHA-256.

    It is one session from Steinmetz et al. (2019), under CC BY 4.0.

    \b
    Example:
      spikecourse fetch --out steinmetz.npz
      spikecourse build 5 --recording steinmetz.npz
    """
    import shlex

    import pooch
    import requests

    from spikekit.data.recording import CREDIT

    # pooch would replace a file whose checksum differs.
    if out.exists() and pooch.file_hash(out) != SHA256:
        raise UserError(f"{out} exists and is not the recording; move it, or choose another --out.")
    pooch.get_logger().setLevel("WARNING")
    downloader = pooch.HTTPDownloader(timeout=TIMEOUT)
    click.echo("Downloading the recording.")
    try:
        pooch.retrieve(URL, f"sha256:{SHA256}", out.name, out.parent, downloader=downloader)
    except requests.HTTPError as error:
        raise UserError(f"The server did not send the recording ({error}).") from None
    except requests.RequestException:
        raise UserError(f"The download of {URL} failed; check your connection and retry.") from None
    except OSError as error:
        raise UserError(f"{out} cannot be written: {error.strerror or error}.") from None
    except ValueError:
        raise UserError(f"The file at {URL} has the wrong SHA-256; nothing was saved.") from None
    click.echo(f"{CREDIT}\nThe recording is in {out}. To use it:")
    click.echo(f"  spikecourse build 5 --recording {shlex.quote(str(out))}")
