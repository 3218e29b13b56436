"""Makes a picture fit to send, and asks a model about it."""

from base64 import b64encode
from collections.abc import Iterable
from io import BytesIO
from typing import TYPE_CHECKING

from loop.model.base import (
    Completion,
    Failure,
    FailureKind,
    Image,
    Message,
    Model,
    Request,
    abilities_of,
)
from loop.types import BadInputError

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

MAX_MEGAPIXELS = 64

# Pillow reads dozens more, one of them by running Ghostscript.
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")


def shrink_image(data: bytes, longest_side: int = 1568) -> Image:
    """An upright JPEG without the file's metadata, such as where it was taken. This blocks.

    Raises `BadInputError` for a file that is no picture, is damaged or has too many pixels.
    """
    from PIL import Image as Pillow

    try:
        with Pillow.open(BytesIO(data), formats=_FORMATS) as opened:
            return shrunk(opened, longest_side)
    except Pillow.DecompressionBombError:
        raise BadInputError("image_too_large", limit=MAX_MEGAPIXELS) from None
    except BadInputError:
        raise
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise BadInputError("image_unreadable") from error


def shrunk(picture: "Picture", longest_side: int) -> Image:
    """As `shrink_image`, for a picture that Pillow has opened and not yet decoded."""
    from PIL import Image as Pillow
    from PIL import ImageOps

    picture.draft("RGB", (longest_side, longest_side))  # A JPEG can be decoded smaller.
    if picture.width * picture.height > MAX_MEGAPIXELS * 1_000_000:
        raise BadInputError("image_too_large", limit=MAX_MEGAPIXELS)
    if picture.mode.startswith("I;16"):  # Converting would clip a 16-bit scan to white.
        picture = picture.point(lambda shade: shade / 256).convert("L")
    elif picture.mode not in {"L", "RGB", "RGBA"}:  # These cannot be scaled smoothly.
        picture = picture.convert("L" if picture.mode == "1" else "RGBA")
    # Scaled first, since every further copy of a large picture takes hundreds of megabytes.
    size = (min(longest_side, picture.width), min(longest_side, picture.height))
    picture = ImageOps.exif_transpose(ImageOps.contain(picture, size)).convert("RGBA")
    # On black, which is what transparency would turn into, black writing is lost.
    page, written = Pillow.new("RGB", picture.size, "white"), BytesIO()
    page.paste(picture, mask=picture)
    page.save(written, "JPEG", quality=85)
    return Image(data=b64encode(written.getvalue()).decode(), width=page.width, height=page.height)


async def look(model: Model, prompt: str, images: Iterable[Image]) -> Completion | Failure:
    """Ask about pictures. A model that cannot see is not asked, since it would make them up."""
    if not abilities_of(model).images:
        return Failure(kind=FailureKind.NO_VISION, model=model.name)
    question = Message(role="user", content=prompt, images=tuple(images))
    return await model.complete(Request(messages=(question,)))
