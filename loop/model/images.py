"""Makes a picture fit to send, and asks a model about it."""

from base64 import b64encode
from collections.abc import Iterable
from io import BytesIO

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

MAX_MEGAPIXELS = 64

# Pillow reads dozens more, one of them by running Ghostscript.
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")


def shrink_image(data: bytes, longest_side: int = 1568) -> Image:
    """An upright JPEG without the file's metadata, such as where it was taken. This blocks.

    Raises `BadInputError` for a file that is no picture, is damaged or has too many pixels.
    """
    from PIL import Image as Pillow
    from PIL import ImageOps

    too_large = BadInputError("image_too_large", limit=MAX_MEGAPIXELS)
    try:
        with Pillow.open(BytesIO(data), formats=_FORMATS) as opened:
            opened.draft("RGB", (longest_side, longest_side))  # a JPEG can be decoded smaller
            if opened.width * opened.height > MAX_MEGAPIXELS * 1_000_000:
                raise Pillow.DecompressionBombError
            picture = ImageOps.exif_transpose(opened)
        if picture.mode.startswith("I;16"):  # converting would clip a 16-bit scan to white
            picture = picture.convert("I").point(lambda shade: shade / 256)
        picture = picture.convert("RGBA")
    except Pillow.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise BadInputError("image_unreadable") from error
    picture.thumbnail((longest_side, longest_side))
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
