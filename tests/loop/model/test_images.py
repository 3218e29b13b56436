from base64 import b64decode
from io import BytesIO

import pytest
from PIL import Image as Pillow

from bot.catalogue import Words
from loop.model import Abilities, Message, Request, abilities_of, look, shrink_image
from loop.types import BadInputError
from tests.fakes.model_server import NO_VISION, error
from tests.fakes.scripted import ScriptedModel
from tests.loop.model.requests import HELLO


def saved(kind="PNG", mode="RGB", size=(40, 20), colour="red", **options):
    file = BytesIO()
    Pillow.new(mode, size, colour).save(file, kind, **options)
    return file.getvalue()


def opened(image):
    return Pillow.open(BytesIO(b64decode(image.data)))


RED = shrink_image(saved())


def test_a_phone_photo_is_shrunk_turned_upright_and_loses_its_metadata():
    exif = Pillow.Exif()
    exif[0x0112], exif[0x010F] = 6, "A phone"
    sent = opened(shrink_image(saved("JPEG", size=(4000, 2000), exif=exif)))
    assert (sent.format, sent.size, dict(sent.getexif())) == ("JPEG", (784, 1568), {})


@pytest.mark.parametrize(
    ("file", "shade"),
    [
        (saved(mode="RGBA", colour=(0, 0, 0, 0)), 255),
        (saved("GIF", "P", colour=0, transparency=0), 255),
        (saved("JPEG", "CMYK", colour=(0, 0, 0, 255)), 0),
        (saved("TIFF", "I;16", colour=32768), 128),
        (saved("WEBP", colour="grey"), 128),
        (saved("BMP", "1", colour=1), 255),
    ],
    ids=["transparent", "palette", "cmyk", "16-bit", "webp", "1-bit"],
)
def test_a_picture_keeps_its_look_and_is_never_enlarged(file, shade):
    sent = opened(shrink_image(file))
    assert sent.size == (40, 20)
    assert sent.getpixel((5, 5)) == pytest.approx((shade,) * 3, abs=3)


@pytest.mark.parametrize(
    ("file", "said"),
    [
        (b"", "JPEG, PNG"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 1 1", "JPEG, PNG"),
        (saved("JPEG", size=(400, 400))[:900], "damaged"),
        (saved(mode="1", size=(9000, 9000), colour=0), "64 megapixels"),
    ],
    ids=["empty", "postscript", "cut off", "huge"],
)
def test_a_file_that_cannot_be_shown_is_refused_with_the_cause(file, said):
    with pytest.raises(BadInputError) as refusal:
        shrink_image(file)
    assert said in Words().notice(refusal.value.notice)


async def test_a_picture_goes_in_base64_and_outlasts_the_joining_of_messages(server, model):
    await model.complete(Request(messages=(Message(role="user", images=(RED,)), *HELLO.messages)))
    assert server.requests[0].body["messages"][0]["content"] == [
        {"type": "image_url", "image_url": {"url": f"data:image/jpeg;base64,{RED.data}"}},
        {"type": "text", "text": "Say hello."},
    ]


@pytest.mark.parametrize(
    "response",
    [
        NO_VISION,
        error(400, "Invalid content type. image_url is only supported by certain models."),
        error(400, "The model `llama` does not support image input."),
        error(400, "Qwen/Qwen3-8B is not a multimodal model"),
        error(404, "No endpoints found that support image input"),
        error(500, "this model is missing data required for image input"),
        error(500, "image input is not supported - hint: you may need to provide the mmproj"),
    ],
)
async def test_a_model_that_cannot_see_says_so_at_once_and_is_not_asked_again(
    server, model, response
):
    server.script(response)
    failures = [await look(model, "Read it.", [RED]) for _ in range(2)]
    assert all("REDRAFT_VISION_MODEL" in Words().failure(each) for each in failures)
    assert (len(server.requests), model.abilities.images) == (1, False)


@pytest.mark.parametrize(
    "said", ["You uploaded an unsupported image.", "The model does not support image format bmp"]
)
async def test_one_bad_picture_does_not_pass_for_blindness(server, model, said):
    server.script(error(400, said))
    assert (await look(model, "Read it.", [RED])).kind == "provider"
    assert model.abilities.images


async def test_a_custom_model_is_shown_pictures_only_if_it_declares_that_it_sees():
    model = ScriptedModel("Red.")
    assert abilities_of(model) == Abilities()
    assert ((await look(model, "Colour?", [RED])).kind, model.requests) == ("no_vision", [])
    model.abilities = Abilities(images=True)
    assert (await look(model, "Colour?", [RED])).message.content == "Red."
