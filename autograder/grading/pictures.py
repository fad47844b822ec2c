"""Collects the pictures in a written answer: pasted in, linked from the upload, or saved as a cell's output."""

import base64
import contextlib
import hashlib
import re
from urllib.parse import quote

import msgspec

from autograder.grading.upload.files import MEGABYTE
from autograder.grading.upload.finding import MAX_PICTURE_MB
from gdkit.written import PICTURE, PICTURE_KINDS, file_of

MAX_PICTURES = 10  # in one answer
MAX_ATTACHMENTS = 5 * MAX_PICTURES  # of one cell
NAME_LENGTH = 16
PLOTLY = "application/vnd.plotly.v1+json"
KINDS = list(dict.fromkeys(PICTURE_KINDS.values()))
INLINE_DATA = re.compile(r"data:\w+/([\w+.-]+);base64,([\w+/=]+)", re.ASCII)
IMAGE_TAG = re.compile(r"""<img\b[^<>]{0,200}?src=["'](attachment:[\w.]+)["'][^<>]{0,200}>""")

Bundle = dict[str, msgspec.Raw]  # one picture in several forms, by their MIME types


class SavedOutput(msgspec.Struct):
    """This is one of a cell's saved outputs."""

    data: Bundle = {}


class Pictures:
    """This holds the pictures of one upload, under names that are made from their contents.

    Those names go into the text.
    """

    def __init__(self) -> None:
        self.by_name: dict[str, bytes] = {}

    def named_in(self, text: str) -> dict[str, bytes]:
        """Return the first few of the pictures that the text refers to."""
        names = [name for name in self.by_name if name in text]
        return {name: self.by_name[name] for name in names[:MAX_PICTURES]}

    def add(self, kind: str, data: bytes) -> str:
        """Keep the picture unless it is too large, and return its address."""
        name = f"{hashlib.sha256(data).hexdigest()[:NAME_LENGTH]}.{kind}"
        if len(data) <= MAX_PICTURE_MB * MEGABYTE:
            self.by_name[name] = data
        return f"attachment:{name}"

    def add_encoded(self, kind: str, encoded: str) -> str:
        """Add a picture that is in base 64, and return its address."""
        try:
            return self.add(kind, base64.b64decode(encoded))
        except ValueError:
            return "a-damaged-picture"

    def add_bundle(self, bundle: Bundle) -> str:
        """Add the first form that can be shown, and return its address. It is empty if there is no such form."""
        for kind in KINDS:
            if form := bundle.get(f"image/{kind}"):
                lines = msgspec.json.decode(form, type=str | list[str])
                return self.add_encoded(kind, "".join(lines))
        return ""

    def add_inline(self, inline_data: re.Match[str]) -> str:
        """Add the picture in a `data:` address, and return what should stand in its place."""
        kind, encoded = inline_data.groups()
        if kind not in KINDS:
            return "data"
        return self.add_encoded(kind, encoded)

    def add_figure(self, output: SavedOutput) -> str:
        """Add the figure that a cell saved as this output, and return its address. It is empty if there is none."""
        if address := self.add_bundle(output.data):
            return address
        if PLOTLY in output.data:
            return self.add("json", msgspec.json.format(output.data[PLOTLY], indent=-1))
        if any(mime_type.startswith("image/") for mime_type in output.data):
            return "see-the-notebook"
        return ""

    def with_pasted_ones(self, text: str, attachments: bytes) -> str:
        """Add the pictures that were pasted into a cell, and return its text with their new addresses."""
        with contextlib.suppress(msgspec.MsgspecError):
            bundles = msgspec.json.decode(attachments, type=dict[str, Bundle])
            for name, bundle in list(bundles.items())[:MAX_ATTACHMENTS]:
                if address := self.add_bundle(bundle):
                    text = text.replace(f"attachment:{name}", address)
                    text = text.replace(f"attachment:{quote(name)}", address)
        text = INLINE_DATA.sub(self.add_inline, text)
        return IMAGE_TAG.sub(r"![picture](\1)", text)

    def with_photos(self, text: str, photos: dict[str, bytes]) -> str:
        """Add those of the upload's photos that the text links, and return it with their new addresses."""

        def relinked(link: re.Match[str]) -> str:
            path = file_of(link)
            if path not in photos:
                return link[0]
            suffix = path.rpartition(".")[2].lower()
            address = self.add(PICTURE_KINDS[suffix], photos[path])
            return f"![picture]({address})"

        return PICTURE.sub(relinked, text)

    def figures_in(self, outputs: bytes) -> list[str]:
        """Return the Markdown for each figure among a cell's saved outputs."""
        addresses = []
        with contextlib.suppress(msgspec.MsgspecError):
            for output in msgspec.json.decode(outputs, type=list[SavedOutput]):
                if address := self.add_figure(output):
                    addresses.append(address)
        return [f"![figure]({address})" for address in addresses[:MAX_PICTURES]]
