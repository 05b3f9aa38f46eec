import base64
import io
import json
import struct
import zlib

import numpy as np
import pytest
from PIL import ExifTags, Image

from ontorank.adapters.errors import InputError, OntorankWarning
from ontorank.adapters.evidence.pictures.collection import Picture, Region, find_pictures
from ontorank.adapters.evidence.pictures.pixels import read_views

pytestmark = pytest.mark.filterwarnings("error")

SIDE = 48
# Four quarters, so that any turn or flip shows.
GREY = np.kron([[0, 85], [170, 255]], np.ones((32, 48))).astype(np.uint8)
UPRIGHT = Image.fromarray(GREY)
TOP_RIGHT = [[52, 4], [92, 4], [92, 28], [52, 28]]


def views(source):
    return [view for p in find_pictures([source]) for view in read_views(p, SIDE, SIDE)]


def turned(path, turn=Image.Transpose.ROTATE_90, orientation=6):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    UPRIGHT.transpose(turn).save(path, exif=exif)


def transparent(path):
    layers = np.dstack([GREY * (GREY < 255)] * 3 + [255 * (GREY < 255)])
    Image.fromarray(layers.astype(np.uint8)).save(path)


def shuffled_palette(path):
    image = Image.frombytes("P", UPRIGHT.size, ((GREY // 85 + 1) % 4).tobytes())
    image.putpalette(np.repeat([0, 0, 85, 170], 3).tolist())
    image.save(path, transparency=0)


KINDS = {
    "grey.png": UPRIGHT.save,
    "colour.JPG": UPRIGHT.convert("RGB").save,
    "cmyk.jpg": UPRIGHT.convert("CMYK").save,
    "cmyk.tif": UPRIGHT.convert("CMYK").save,
    "palette.gif": UPRIGHT.convert("P").save,
    "palette.png": shuffled_palette,
    "transparent.png": transparent,
    "sixteen-bits.png": Image.fromarray(GREY.astype(np.uint16) * 257).save,
    "floats.tiff": Image.fromarray(GREY / np.float32(255)).save,
    "rotated.jpg": turned,
    "rotated.tif": turned,
    "rotated.webp": turned,
    "mirrored.jpg": lambda path: turned(path, Image.Transpose.FLIP_LEFT_RIGHT, 2),
    "png-by-another-name.jpg": lambda path: UPRIGHT.save(path, "PNG"),
    "large.jpg": lambda path: UPRIGHT.resize((4800, 3200), Image.Resampling.NEAREST).save(path),
}


@pytest.mark.parametrize("name", KINDS)
def test_every_kind_of_picture_gives_the_same_view(tmp_path, name):
    KINDS[name](tmp_path / name)
    (view,) = views(tmp_path)
    assert view.grey.shape == (32, 48)
    assert np.abs(view.grey - GREY[::2, ::2]).mean() < 2
    assert view.inside.all()


def test_a_jpeg_is_not_held_to_pillows_limit(tmp_path, monkeypatch):
    UPRIGHT.save(tmp_path / "a.jpg")
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", GREY.size // 4)
    assert len(views(tmp_path)) == 1
    assert GREY.size // 4 == Image.MAX_IMAGE_PIXELS


def encoded(kind):
    stream = io.BytesIO()
    UPRIGHT.save(stream, kind)
    return stream.getvalue()


def claiming_size(kind, side):
    data = bytearray(encoded(kind))
    if kind == "PNG":
        data[16:24] = struct.pack(">II", side, side)
        data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    else:
        struct.pack_into(">HH", data, data.index(b"\xff\xc0") + 5, side, side)
    return data


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a picture"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", "not a picture"),
        (encoded("JPEG")[:-40], "truncated"),
        (claiming_size("PNG", 100_000), "limit of 175 megapixels"),
        (claiming_size("JPEG", 65_000), "500 for a JPEG"),
    ],
    ids=["empty", "postscript", "cut", "png-bomb", "jpeg-bomb"],
)
def test_a_broken_picture_is_named_with_its_cause(tmp_path, data, cause):
    (tmp_path / "a.jpg").write_bytes(data)
    with pytest.raises(InputError, match=f"a.jpg: .*{cause}"):
        views(tmp_path)


def test_a_pictures_concept_is_the_folder_that_holds_it(tmp_path):
    for name in ("train/cat/a.png", "dog/a.png", "dog/._a.png", ".git/a.png", "__MACOSX/a.png"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        UPRIGHT.save(tmp_path / name)
    (tmp_path / "dog/Thumbs.db").touch()
    (tmp_path / "dog/a.json").write_text('{"photographer": "unknown"}')
    (tmp_path / "dog/loop").symlink_to(tmp_path)
    (tmp_path / "hound").symlink_to(tmp_path / "dog")
    found = find_pictures([tmp_path, tmp_path / "train/../dog"])
    assert [p.regions for p in found] == [(Region(name),) for name in ("dog", "hound", "cat")]


@pytest.mark.parametrize(("name", "cause"), [("absent", "no such"), (".", "holds no pictures")])
def test_a_source_without_pictures_is_refused(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        find_pictures([tmp_path / name])


def labelme(path, *shapes, **fields):
    shapes = [{"label": label, "shape_type": kind, "points": at} for label, kind, at in shapes]
    path.write_text(json.dumps({"shapes": shapes, "imagePath": "a.png", **fields}))


def label_me(path, points, size=(96, 64), extra=""):
    corners = "".join(f"<pt><x>\n{x}\n</x><y>{y}</y></pt>" for x, y in points)
    path.write_text(
        f"<annotation><filename>a.jpg</filename><object><name>\nwall\n</name><polygon>{corners}"
        f"</polygon></object>{extra}<imagesize><nrows>{size[1]}</nrows><ncols>{size[0]}</ncols>"
        "</imagesize></annotation>"
    )


def shades(source):
    return [(v.concept, round(float(v.grey[v.inside].mean()) / 85)) for v in views(source)]


def test_labelme_shapes_with_an_area_become_regions(tmp_path):
    UPRIGHT.save(tmp_path / "a.png")
    labelme(
        tmp_path / "a.json",
        ("sky", "Rectangle", [[92, 28], [52, 4]]),
        ("wheel", "circle", [[24, 48], [36, 48]]),
        ("roof", "polygon", [[50, 34], [200, 34], [50, 200]]),
        ("wire", "linestrip", TOP_RIGHT),
        ("speck", "rectangle", [[1, 1], [4, 4]]),
        ("beyond", "rectangle", [[100, 0], [200, 50]]),
    )
    assert shades(tmp_path) == [("sky", 1), ("wheel", 2), ("roof", 3)]
    assert views(tmp_path)[1].inside.mean() == pytest.approx(np.pi / 4, abs=0.03)


def test_labelme_pictures_are_embedded_or_at_a_windows_path(tmp_path):
    (tmp_path / "pictures").mkdir()
    (tmp_path / "notes").mkdir()
    turned(tmp_path / "pictures/b.jpg")
    shape = ("sky", "polygon", TOP_RIGHT)
    labelme(tmp_path / "notes/a.json", shape, imageData=base64.b64encode(encoded("PNG")).decode())
    labelme(tmp_path / "notes/b.json", shape, imagePath="..\\pictures\\b.jpg")
    assert shades(tmp_path) == [("sky", 1)] * 2


def test_the_label_me_database_layout_with_a_shrunken_picture(tmp_path):
    for folder in ("Annotations", "Images", "Masks"):
        (tmp_path / folder / "street").mkdir(parents=True)
    UPRIGHT.save(tmp_path / "Images/street/a.jpg")
    UPRIGHT.save(tmp_path / "Masks/street/a_mask_0.png")
    box = "<segm><box><xmin>0</xmin><ymin>330</ymin><xmax>470</xmax><ymax>640</ymax></box></segm>"
    others = (
        f"<object><name>door</name>{box}</object><object><name>no outline</name></object>"
        f"<object><name>gone</name><deleted>1</deleted>{box}</object>"
    )
    label_me(tmp_path / "Annotations/street/a.xml", np.multiply(TOP_RIGHT, 10), (960, 640), others)
    assert shades(tmp_path) == [("wall", 1), ("door", 2)]


def test_regions_drawn_on_a_picture_that_was_shown_on_its_side(tmp_path):
    turned(tmp_path / "a.jpg")
    label_me(tmp_path / "a.xml", [[4, 4], [28, 4], [28, 44], [4, 44]], size=(64, 96))
    assert shades(tmp_path) == [("wall", 1)]


def test_a_small_region_of_a_large_jpeg_keeps_its_detail(tmp_path):
    stripes = np.tile(np.repeat(np.uint8([0, 255]), 2), (1600, 400))
    Image.fromarray(stripes).save(tmp_path / "a.jpg")
    region = Region("fence", ((0, 0), (48, 0), (48, 48), (0, 48)))
    (view,) = read_views(Picture(tmp_path / "a.jpg", (region,)), SIDE, SIDE)
    assert view.grey.std() > 100


LAUGHS = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(10))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.xml", "<annotation><object>"),
        ("a.xml", f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]><annotation>&e10;</annotation>'),
        ("a.json", '{"shapes": [{"label": "x"}]}'),
        ("a.json", '{"shapes": [{"label": "x", "points": [[NaN, 1], [2, 3], [4, 5]]}]}'),
        ("a.json", '{"shapes": [{"label": "x", "shape_type": "oval", "points": [[1, 1]]}]}'),
        ("a.json", '{"shapes": 3}'),
        ("a.json", "[" * 100_000),
    ],
    ids=["cut", "entities", "no-points", "nan", "unknown-shape", "no-list", "deep"],
)
def test_a_broken_annotation_is_named_and_skipped_with_its_picture(tmp_path, name, text):
    UPRIGHT.save(tmp_path / "a.png")
    (tmp_path / name).write_text(text)
    with pytest.warns(OntorankWarning, match=f"skipped .*{name}"):
        assert find_pictures([tmp_path]) == []


def test_an_annotation_without_its_picture_is_named(tmp_path):
    label_me(tmp_path / "a.xml", TOP_RIGHT)
    with pytest.warns(OntorankWarning, match=r"a\.jpg, is missing"):
        assert find_pictures([tmp_path]) == []


def test_real_label_me_files(shared):
    found = sorted(view.concept for view in views(shared / "data/relatedness/labelme"))
    assert found == ["car"] * 4 + ["license plate", "window"]
