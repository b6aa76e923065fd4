import gzip
import random
import subprocess
import sys
from functools import partial

import pytest
from PIL import Image

from breadcade.assets import load_cart, load_font, load_map, load_sprite
from breadcade.errors import UserError
from tests.assets.make import bdf, cart, layer, picture, tiled_map


def image(name, folder):
    picture("0123 4567").save(folder / name, append_images=[picture("89ab cde.")])
    return folder / name


KINDS = {
    "png": (partial(image, "a.png"), load_sprite),
    "gif": (partial(image, "a.gif"), load_sprite),
    "tmx": (lambda folder: tiled_map(folder, layer([1, 0, 2, 3], packing="zlib")), load_map),
    "p8": (cart, lambda path: load_cart(path).sound(0)),
    "bdf": (bdf, partial(load_font, characters="A中")),
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", KINDS)
def test_a_damaged_file_loads_or_is_refused_by_name(tmp_path, kind, rounds=150):
    make, load = KINDS[kind]
    path = make(tmp_path)
    whole = path.read_bytes()
    chance = random.Random(kind)
    refused = 0
    for _ in range(rounds):
        at = chance.randrange(len(whole))
        change = chance.choice([b"", b"0", b"9", b"-", b"999", chance.randbytes(1)])
        path.write_bytes(whole[:at] + (change + whole[at + 1 :]) * (chance.random() > 0.1))
        try:
            load(path)
        except UserError as error:
            assert path.name in str(error) or "there is no file" in str(error)
            refused += 1
    assert refused


CAPPED = """
import resource, sys
from breadcade import assets
from breadcade.errors import UserError
with open("/proc/self/statm") as status:
    cap = int(status.read().split()[0]) * resource.getpagesize() + (200 << 20)
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
for loader, path in zip(sys.argv[1::2], sys.argv[2::2]):
    try:
        print(getattr(assets, loader)(path).width)
    except UserError as error:
        print(error)
"""


@pytest.mark.slow
def test_the_largest_image_loads_and_larger_files_are_refused_within_200_mb(tmp_path):
    Image.new("RGBA", (2048, 2048), "red").save(tmp_path / "most.png")
    Image.new("1", (9000, 9000)).save(tmp_path / "more.png")
    (tmp_path / "a.pcf.gz").write_bytes(gzip.compress(bytes(1 << 20)) * 500)
    with (tmp_path / "a.p8").open("wb") as sparse:
        sparse.truncate(1 << 30)
    level = tiled_map(tmp_path, layer([0] * 4), width=100_000, height=100_000)
    arguments = [
        "load_sprite", "most.png", "load_sprite", "more.png", "load_font", "a.pcf.gz",
        "load_cart", "a.p8", "load_map", level,
    ]  # fmt: skip
    command = [sys.executable, "-c", CAPPED, *arguments]
    lines = subprocess.check_output(command, cwd=tmp_path, text=True).splitlines()
    wanted = ["2048", "it is 9000x9000", "limit of 32 MB", "limit of 2 MB", "262,144 cells"]
    assert len(lines) == len(wanted) and all(map(str.__contains__, lines, wanted)), lines


@pytest.mark.parametrize("file_type", KINDS)
def test_loader_rejects_empty_file(tmp_path, file_type):
    make, load = KINDS[file_type]
    path = make(tmp_path)
    path.write_bytes(b"")
    with pytest.raises(UserError, match=f"{path.name}: the file is empty"):
        load(path)
