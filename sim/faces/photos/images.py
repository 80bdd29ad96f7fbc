"""Find and open picture files as people really have them."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
from natsort import natsort_keygen, ns
from PIL import ExifTags, Image, ImageOps

from sim.errors import UserError
from sim.settings.units import tidy

with suppress(ImportError):
    from pillow_heif import register_heif_opener

    register_heif_opener()

SKIPPED = "skipped.csv"  # what `prepare` leaves beside its crops
UNSORTED = "unsorted tracks"  # and where it puts those that may show somebody else
CLUTTER = {"__macosx", "thumbs.db", "desktop.ini", "@eadir", "icon\r", SKIPPED, UNSORTED}
HEIC = {".heic", ".heif"}
PICTURES = {
    *(".jpg", ".jpeg", ".jfif", ".png", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".avif"),
    *(".pgm", ".ppm", ".pbm", ".pnm", *HEIC),
}
VIDEOS = {
    *(".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".wmv", ".asf", ".3gp"),
    *(".mts", ".m2ts", ".m2t", ".ts", ".vob", ".mod", ".dv", ".mxf", ".flv", ".ogv"),
}
# Pillow would hand some other formats, such as EPS, to an outside program.
FORMATS = ("JPEG", "PNG", "GIF", "BMP", "TIFF", "WEBP", "AVIF", "PPM", "HEIF")
MOST_PIXELS = 150_000_000
TURNS = dict(zip(range(2, 9), map(Image.Transpose, (0, 3, 1, 5, 4, 6, 2)), strict=True))  # by EXIF

natural = natsort_keygen(alg=ns.IGNORECASE)


class NotAPicture(Exception):
    """A file that is something else, such as notes or a video."""


class BrokenPicture(Exception):
    """A file that is meant to be a picture and cannot be read. The message says why."""


def entries(folder: Path) -> list[Path]:
    """What a folder holds, without hidden files, and with frame_2 before frame_10."""
    try:
        names = [n for n in os.listdir(folder) if n[0] != "." and n.lower() not in CLUTTER]
    except OSError as error:
        raise UserError(f"{folder}: {error.strerror}.") from None
    return [folder / name for name in sorted(names, key=lambda n: (natural(tidy(n)), n))]


def files_under(path: Path) -> Iterator[Path]:
    if path.is_dir():
        for entry in entries(path):
            yield from files_under(entry)
    else:
        yield path


def without_ending(name: str) -> str:
    """A file's name as it was before `prepare`, without the ending of a picture or a video."""
    stem, ending = os.path.splitext(name)
    return without_ending(stem) if ending.lower() in PICTURES | VIDEOS else name


def open_picture(path: Path) -> Image.Image:
    """The upright picture, as 8-bit RGB."""
    Image.init()
    try:
        with Image.open(path, formats=[kind for kind in FORMATS if kind in Image.OPEN]) as file:
            if file.width * file.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            return as_rgb(upright(file))
    except Image.DecompressionBombError:  # Pillow has a higher limit of its own
        raise BrokenPicture(f"it is over the limit of {MOST_PIXELS:,} pixels") from None
    except Image.UnidentifiedImageError:
        with path.open("rb") as raw:
            is_heic = raw.read(12)[4:] in (b"ftypheic", b"ftypheix", b"ftypmif1")
        if (is_heic or path.suffix.lower() in HEIC) and "HEIF" not in Image.OPEN:
            raise BrokenPicture('HEIC needs an extra: pip install ".[heic]"') from None
        if path.suffix.lower() in PICTURES:
            raise BrokenPicture("it is empty, damaged or not a picture") from None
        raise NotAPicture from None
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, LookupError) as error:
        raise BrokenPicture(getattr(error, "strerror", None) or str(error)) from None


def upright(picture: Image.Image) -> Image.Image:
    """Pillow's own function writes all the EXIF tags again, and fails on any that is odd."""
    picture.load()  # which turns a TIFF by itself
    try:
        orientation = picture.getexif().get(ExifTags.Base.Orientation)
    except Exception:  # each way in which the tags can be damaged has a kind of its own
        orientation = None
    return picture.transpose(TURNS[orientation]) if orientation in TURNS else picture


def as_rgb(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I"):  # 16-bit grey, which Pillow's own conversion clips to white
        picture = Image.fromarray((np.asarray(picture) / 257).round().clip(0, 255).astype("uint8"))
    if picture.mode == "F":
        raise BrokenPicture("floating-point pixels have no set range; save it with 8 or 16 bits")
    if picture.has_transparency_data:
        backdrop = Image.new("RGBA", picture.size, (128, 128, 128))
        picture = Image.alpha_composite(backdrop, picture.convert("RGBA"))
    return picture.convert("RGB")


def central_square(picture: Image.Image, size: int) -> Image.Image:
    return ImageOps.fit(picture, (size, size), Image.Resampling.LANCZOS)
