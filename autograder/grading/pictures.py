"""The pictures in a written answer: pasted in, linked from the upload, or saved as a cell's output."""

import base64
import contextlib
import hashlib
import re
from urllib.parse import quote

import msgspec

from autograder.grading.upload.finding import MAX_PICTURE_MB
from gdkit.written import PICTURE, PICTURE_KINDS, file_of

MAX_PICTURES = 10  # in one answer
PLOTLY = "application/vnd.plotly.v1+json"
KINDS = list(dict.fromkeys(PICTURE_KINDS.values()))
INLINE_DATA = re.compile(r"data:\w+/([\w+.-]+);base64,([\w+/=]+)", re.ASCII)
IMAGE_TAG = re.compile(r"""<img\b[^<>]{0,200}?src=["'](attachment:[\w.]+)["'][^<>]{0,200}>""")

Bundle = dict[str, msgspec.Raw]  # one picture in several forms, by their MIME types


class Output(msgspec.Struct):
    data: Bundle = {}


class Pictures:
    """Collects pictures under names that are made from their contents, and puts those names into the text."""

    def __init__(self) -> None:
        self.by_name: dict[str, bytes] = {}

    def named_in(self, text: str) -> dict[str, bytes]:
        return dict([each for each in self.by_name.items() if each[0] in text][:MAX_PICTURES])

    def add(self, kind: str, data: bytes) -> str:
        """Return the picture's address."""
        name = f"{hashlib.sha256(data).hexdigest()[:16]}.{kind}"
        if len(data) <= MAX_PICTURE_MB * 2**20:
            self.by_name[name] = data
        return f"attachment:{name}"

    def add_encoded(self, kind: str, encoded: str) -> str:
        try:
            return self.add(kind, base64.b64decode(encoded))
        except ValueError:
            return "a-damaged-picture"

    def add_bundle(self, bundle: Bundle) -> str:
        """Return the address of the first form that can be shown, or nothing."""
        for kind in KINDS:
            if encoded := bundle.get(f"image/{kind}"):
                return self.add_encoded(kind, "".join(msgspec.json.decode(encoded, type=str | list[str])))
        return ""

    def with_pasted_ones(self, text: str, attachments: bytes) -> str:
        with contextlib.suppress(msgspec.MsgspecError):
            bundles = msgspec.json.decode(attachments, type=dict[str, Bundle])
            for name, bundle in list(bundles.items())[: MAX_PICTURES * 5]:
                if address := self.add_bundle(bundle):
                    text = text.replace(f"attachment:{name}", address).replace(f"attachment:{quote(name)}", address)
        text = INLINE_DATA.sub(lambda data: self.add_encoded(*data.groups()) if data[1] in KINDS else "data", text)
        return IMAGE_TAG.sub(r"![picture](\1)", text)

    def with_photos(self, text: str, photos: dict[str, bytes]) -> str:
        def shown(picture: re.Match[str]) -> str:
            if (path := file_of(picture)) not in photos:
                return picture[0]
            return f"![picture]({self.add(PICTURE_KINDS[path.rpartition('.')[2].lower()], photos[path])})"

        return PICTURE.sub(shown, text)

    def figures_in(self, outputs: bytes) -> list[str]:
        """Return the Markdown for each figure among a cell's saved outputs."""
        addresses = []
        with contextlib.suppress(msgspec.MsgspecError):
            for output in msgspec.json.decode(outputs, type=list[Output]):
                if address := self.add_bundle(output.data):
                    addresses.append(address)
                elif PLOTLY in output.data:
                    addresses.append(self.add("json", msgspec.json.format(output.data[PLOTLY], indent=-1)))
                elif any(kind.startswith("image/") for kind in output.data):
                    addresses.append("see-the-notebook")
        return [f"![figure]({address})" for address in addresses[:MAX_PICTURES]]
