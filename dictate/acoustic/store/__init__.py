"""Install, pack and remove the accurate model. Importing this loads nothing heavy."""

from dictate.acoustic.store.installation import (
    INSTALLED_BYTES,
    install,
    installed_folder,
    is_installed,
    make_pack,
    remove,
)
from dictate.acoustic.store.source import DOWNLOAD_BYTES, Offline, Progress

__all__ = [
    "DOWNLOAD_BYTES",
    "INSTALLED_BYTES",
    "Offline",
    "Progress",
    "install",
    "installed_folder",
    "is_installed",
    "make_pack",
    "remove",
]
