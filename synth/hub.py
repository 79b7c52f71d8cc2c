"""Pretrained files from the Hugging Face hub, fetched once into its usual cache."""

import errno
import logging
import os
from collections.abc import Sequence
from pathlib import Path

from articulatory.core.errors import EnvironmentFault

SITE = "https://huggingface.co"


def models_folder() -> Path:
    """Where a user without a network puts the files, as REPOSITORY/NAME."""
    return Path(os.environ.get("TONGUESYNTH_MODELS") or Path.home() / ".cache" / "tonguesynth")


def find(repository: str, name: str) -> Path | None:
    """The file, if this machine has it already. The network is not used."""
    if (placed := models_folder() / repository / name).is_file():
        return placed
    from huggingface_hub import try_to_load_from_cache

    cached = try_to_load_from_cache(repository, name)
    return Path(cached) if isinstance(cached, str) else None


def fetch(repository: str, name: str) -> Path:
    """The path of one file of a repository. Its first use states its size and shows a progress bar."""
    return fetch_all(repository, [name])[0]


def fetch_all(repository: str, names: Sequence[str]) -> list[Path]:
    """As `fetch`, for files that are of use only together. A failure names all that are still missing."""
    paths = []
    for name in names:
        try:
            paths.append(find(repository, name) or _download(repository, name))
        except Exception as error:  # the hub's errors and its HTTP client's share no narrower base class
            if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EACCES):
                raise EnvironmentFault(
                    f"cannot keep {name} in Hugging Face's cache ({error.strerror}). "
                    "Make room there, or set HF_HOME to another folder."
                ) from error
            cause = str(error).strip().partition("\n")[0].partition(" for url")[0] or type(error).__name__
            steps = (
                f"\n  {SITE}/{repository}/resolve/main/{each}\n    -> {models_folder() / repository / each}"
                for each in names
                if not find(repository, each)
            )
            raise EnvironmentFault(
                f"cannot fetch {name} ({cause.rstrip('.')}). "
                "Run the command again. Without a network, download the following on another machine, "
                f"and put it where shown:{''.join(steps)}"
            ) from error
    return paths


def _download(repository: str, name: str) -> Path:
    import huggingface_hub as hub

    # Asked first because it fails at once without a network, where a download tries again and again.
    about = hub.get_hf_file_metadata(hub.hf_hub_url(repository, name))
    size = about.size or 0
    logging.getLogger(__name__).warning(
        f"Fetching {name} ({size / 10**6:.3g} MB) from {repository} into {hub.constants.HF_HUB_CACHE}"
    )
    path = Path(hub.hf_hub_download(repository, name))
    # What killed downloads left of it, which the hub's client neither uses nor removes.
    for part in path.parents[name.count("/") + 2].glob(f"blobs/{about.etag}.*.incomplete"):
        part.unlink(missing_ok=True)
    return path
