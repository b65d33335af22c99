"""Writes fixtures.json: files as NumPy, pandas and ImageMagick save them, and what each holds by their account."""
import base64, io, json, pathlib, struct, subprocess
import numpy as np
import pandas as pd

CONVERT = "convert-im6"
rng = np.random.default_rng(1)
encoded = lambda data: base64.b64encode(data).decode()


def npy(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version)
    return encoded(file.getvalue())


def convert(data, *args):
    return subprocess.run([CONVERT, *args], input=data, capture_output=True, check=True).stdout


def arrays():
    for code in "b1 i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8".split():
        if code[0] in "iu":
            array = rng.integers(np.iinfo(code).min, np.iinfo(code).max, (2, 3, 2), dtype=code)
        else:
            array = rng.normal(size=(2, 3, 2))
            array = array > 0 if code == "b1" else array.astype(code)
        type = "u8" if code == "b1" else f"{code[0]}{8 * int(code[1])}"
        forms = [("<", "C", 1), (">", "C", 2), ("<", "F", 3), (">", "F", 1)]
        files = [npy(array.astype(order + code, order=axes), (version, 0)) for order, axes, version in forms]
        yield {"type": type, "name": code, "files": files, "bytes": encoded(array.tobytes())}


def images():
    for colour, depths in {0: [1, 2, 4, 8, 16], 2: [8, 16], 3: [1, 2, 4, 8], 4: [8, 16], 6: [8, 16]}.items():
        for depth, is_keyed in [(depth, False) for depth in depths] + [(8, True)] * (colour < 4):
            most = 255 if colour == 3 else 2**depth - 1
            pixels = rng.integers(0, most + 1, (5, 9, 4)) * (65535 // most)
            if colour == 3:
                pixels = pixels.reshape(-1, 4)[rng.integers(0, min(2**depth, 40), (5, 9))]
            if colour in (0, 4):
                pixels[..., 1] = pixels[..., 2] = pixels[..., 0]
            if colour < 4:
                pixels[..., 3] = 65535
            if is_keyed:
                pixels[(pixels == pixels[1, 1]).all(-1), 3] = 0
            files = []
            for interlace in ["none", "PNG"]:
                kind = [] if colour == 3 and is_keyed else ["-define", f"png:color-type={colour}"]
                file = convert(pixels.astype("<u2").tobytes(), "-size", "9x5", "-depth", "16", "-endian", "LSB",
                               "rgba:-", "-strip", "-interlace", interlace, "-quality", "95", *kind,
                               "-define", f"png:bit-depth={depth}", "png:-" if kind else "png8:-")
                assert (file[24], file[25], file[28], b"tRNS" in file) == (depth, colour, interlace == "PNG", is_keyed), (colour, depth, file[24:29])
                files.append(encoded(file))
            rgba = convert(file, "png:-", "-depth", "16", "-endian", "LSB", "rgba:-")
            yield {"name": f"colour type {colour}, {depth} bits{', tRNS' * is_keyed}", "files": files, "rgba16": encoded(rgba)}


def photos():
    y, x = np.mgrid[0:6, 0:10]
    source = np.stack([x * 25, y * 45, 255 - x * 20], -1).astype("u1").tobytes()
    save = lambda *args: convert(source, "-size", "10x6", "-depth", "8", "rgb:-", "-quality", "98", *args, "jpg:-")
    files = {"progressive": save("-interlace", "JPEG"), "grey": save("-colorspace", "Gray"), "CMYK": save("-colorspace", "CMYK")}
    for turn in range(1, 9):
        order, mark = ("<", b"II") if turn % 2 else (">", b"MM")
        exif = b"Exif\0\0" + mark + struct.pack(order + "HIHHHIHHI", 42, 8, 1, 0x112, 3, 1, turn, 0, 0)
        files[f"orientation {turn}"] = b"\xff\xd8\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + save()[2:]
    for name, file in files.items():
        shown = ["jpg:-", "-auto-orient", "-colorspace", "sRGB", "-depth", "8"]
        shape = json.loads(convert(file, *shown, "-format", "[%h, %w, 4]", "info:"))
        yield {"name": name, "file": encoded(file), "shape": shape, "rgba": encoded(convert(file, *shown, "rgba:-"))}


def tables():
    array = np.array([[1.5, -2, 3e-7], [4, 1234.25, 6]])
    frame = pd.DataFrame(array, columns=["x", "y y", "z"])

    def savetxt(**options):
        file = io.StringIO()
        np.savetxt(file, array, **options)
        return file.getvalue()

    return {
        "savetxt": savetxt(),
        "savetxt with a header": savetxt(header="made by a test\nx,y,z", footer="end", delimiter=","),
        "savetxt in columns": savetxt(fmt="%14.7f"),
        "to_csv": frame.to_csv(),
        "to_csv with no names": pd.DataFrame(array).to_csv(),
        "to_csv with labels": frame.set_axis(["a, b", "c"]).to_csv(),
        "to_csv with dates": frame.set_axis(pd.date_range("2024-01-01", periods=2, name="day")).to_csv(),
        "to_csv in German": frame.to_csv(sep=";", decimal=","),
        "to_csv with quoted decimal commas": frame.to_csv(decimal=",", index=False),
        "to_csv, all quoted": frame.to_csv(sep="\t", quoting=1),
        "to_csv, read and saved again": pd.read_csv(io.StringIO(frame.to_csv())).to_csv(index=False),
    }


bodies = np.zeros(2, np.dtype([("id", ">i2"), ("pos", "<f8", (3,)), ("tag", "U2"), ("mass", "<f4")], align=True))
bodies["id"], bodies["pos"], bodies["mass"] = [7, -8], [[1, 2, 3], [4, 5, 6]], [0.5, 0.25]
fixtures = {
    "arrays": list(arrays()),
    "npy": {
        "scalar": npy(np.array(2.5)), "structured": npy(bodies), "object": npy(np.array([{}, 1])),
        "complex": npy(np.array([1j])), "text": npy(np.array(["a"])), "empty": npy(np.zeros((0, 3))),
    },
    "images": list(images()),
    "photos": list(photos()),
    "tables": tables(),
}
pathlib.Path(__file__).with_name("fixtures.json").write_text(json.dumps(fixtures, indent=2) + "\n")
