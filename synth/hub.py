"""Pretrained files from the Hugging Face hub, fetched once into its usual cache."""

import logging
import os
from pathlib import Path

from articulatory.core.errors import EnvironmentFault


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
    if found := find(repository, name):
        return found
    import huggingface_hub as hub

    address = hub.hf_hub_url(repository, name)
    try:
        # Asked first because it fails at once without a network, where a download tries again and again.
        size = hub.get_hf_file_metadata(address).size or 0
        if size > 10**5:
            logging.getLogger(__name__).info(
                f"Fetching {name} ({size / 10**6:.3g} MB) from {repository} into {hub.constants.HF_HUB_CACHE}"
            )
        return Path(hub.hf_hub_download(repository, name))
    except Exception as error:  # the hub's errors and those of its HTTP client share no narrower base class
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise EnvironmentFault(
            f"cannot fetch {name} ({cause}). Download {address} on another machine, "
            f"and put it at {models_folder() / repository / name}"
        ) from error
