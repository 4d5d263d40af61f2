"""Small files in the makers' formats, from pixels indexed image, time, channel, z, y, x.

CZI is written by Zeiss's own library. Nothing public writes the other two, so these follow the
layouts that their readers parse.
"""

import struct
from itertools import product

import numpy as np

CHANNELS = {"DAPI": (0, 0, 255), "GFP": (0, 255, 0)}
SPACING = 0.25, 0.25, 1.5
PIXELS = np.random.default_rng(0).integers(0, 4096, (2, 3, 2, 4, 5, 6), dtype=np.uint16)


def write_czi(path, pixels=PIXELS):
    from pylibCZIrw import czi

    shown = {
        at: czi.ChannelDisplaySettingsDataClass(
            True, czi.TintingMode.Color, czi.Rgb8Color(*rgb), 0, 1
        )
        for at, rgb in enumerate(CHANNELS.values())
    }
    with czi.create_czi(str(path)) as file:
        for scene, t, c, z in np.ndindex(pixels.shape[:4]):
            plane = {"T": t, "C": c, "Z": z}
            file.write(pixels[scene, t, c, z], (100 * scene, 0), plane, scene=scene)
        sizes = (size * 1e-6 for size in SPACING)
        file.write_metadata("a", dict(enumerate(CHANNELS)), *sizes, display_settings=shown)


def write_lif(path, pixels=PIXELS):
    _, steps, _, depth, height, width = pixels.shape
    _, by_time, by_channel, by_z, by_y, by_x = pixels.strides
    axes = zip(
        (width, height, depth, steps),
        (*(size * 1e-6 for size in SPACING), 30),
        (by_x, by_y, by_z, by_time),
        strict=True,
    )
    dimensions = "".join(
        f'<DimensionDescription DimID="{at}" NumberOfElements="{count}" Origin="0" BitInc="0" '
        f'Length="{step * (count - 1)}" Unit="{"s" if at == 4 else "m"}" BytesInc="{stride}"/>'
        for at, (count, step, stride) in enumerate(axes, start=1)
    )
    channels = "".join(
        f'<ChannelDescription DataType="0" ChannelTag="0" Resolution="12" Min="0" Max="4095" '
        f'NameOfMeasuredQuantity="" Unit="" LUTName="{table}" IsLUTInverted="0" BitInc="0" '
        f'BytesInc="{at * by_channel}"><ChannelProperty><Key>DyeName</Key>'
        f"<Value>Leica/{name}</Value></ChannelProperty></ChannelDescription>"
        for at, (name, table) in enumerate(zip(CHANNELS, ("Blue", "Green"), strict=True))
    )
    series = "".join(
        f'<Element Name="Series00{at + 1}"><Data><Image><ImageDescription><Channels>{channels}'
        f"</Channels><Dimensions>{dimensions}</Dimensions></ImageDescription></Image></Data>"
        f'<Memory Size="{image.nbytes}" MemoryBlockID="MemBlock_{at}"/></Element>'
        for at, image in enumerate(pixels)
    )
    header = (
        f'<LMSDataContainerHeader Version="2"><Element Name="a"><Children>{series}</Children>'
        "</Element></LMSDataContainerHeader>"
    )
    parts = [struct.pack("<IIBI", 112, 2 * len(header) + 5, 42, len(header)), _wide(header)]
    for at, image in enumerate(pixels):
        name = f"MemBlock_{at}"
        head = struct.pack("<IIBQBI", 112, 2 * len(name) + 14, 42, image.nbytes, 42, len(name))
        parts += [head, _wide(name), image.tobytes()]
    path.write_bytes(b"".join(parts))


def write_nd2(path, pixels=PIXELS, frames=None):
    """With `frames`, as if the acquisition had been stopped after so many."""
    images, steps, channels, depth, height, width = pixels.shape
    places = list(product(range(steps), range(images), range(depth)))[:frames]
    attributes = {
        "uiWidth": width, "uiWidthBytes": 2 * width * channels, "uiHeight": height,
        "uiComp": channels, "uiBpcInMemory": 16, "uiBpcSignificant": 12,
        "uiSequenceCount": len(places),
    }  # fmt: skip
    probe = {"m_sName": "dye", "m_uiColor": 0}
    planes = {
        f"a{at}": {
            "sDescription": name,
            "uiColor": r + (g << 8) + (b << 16),
            "pFluorescentProbe": probe,
        }
        for at, (name, (r, g, b)) in enumerate(CHANNELS.items())
    }
    picture = {"bCalibrated": True, "dCalibration": SPACING[0]}
    picture["sPicturePlanes"] = {"uiCount": channels, "sPlaneNew": planes}
    loops = {}
    for kind, own in (
        (4, {"uiCount": depth, "dZStep": SPACING[2]}),
        (2, {"Points": {f"i{at}": {"dPosX": 100.0 * at} for at in range(images)}}),
        (1, {"uiCount": steps, "dStart": 0.0, "dPeriod": 30_000.0, "dDuration": 0.0}),
    ):
        inner = {"ppNextLevelEx": {"i0000000000": loops}} if loops else {}
        loops = {"eType": kind, "uLoopPars": own} | inner
    chunks = {
        "ND2 FILE SIGNATURE CHUNK NAME01!": b"Ver3.0".ljust(64, b"\0"),
        "ImageAttributesLV!": _variant("SLxImageAttributes", attributes),
        "ImageMetadataSeqLV|0!": _variant("SLxPictureMetadata", picture),
        "ImageMetadataLV!": _variant("SLxExperiment", loops),
    }
    for frame, (t, image, z) in enumerate(places):
        interleaved = np.moveaxis(pixels[image, t, :, z], 0, -1)
        chunks[f"ImageDataSeq|{frame}!"] = bytes(8) + interleaved.tobytes()
    body, index = b"", b""
    for name, data in chunks.items():
        index += name.encode() + struct.pack("<QQ", len(body), len(data))
        body += _chunk(name, data)
    index += b"ND2 CHUNK MAP SIGNATURE 0000001!" + struct.pack("<Q", len(body))
    path.write_bytes(body + _chunk("ND2 FILEMAP SIGNATURE NAME 0001!", index))


def _chunk(name, data):
    padded = name.encode().ljust(4072 if name.startswith("ImageData") else 32, b"\0")
    return struct.pack("<IIQ", 0x0ABECEDA, len(padded), len(data)) + padded + data


def _variant(name, value):
    kind = {bool: 1, int: 3, float: 6, str: 8, dict: 11}[type(value)]
    head = struct.pack("<BB", kind, len(name) + 1) + _wide(name + "\0")
    if isinstance(value, str):
        return head + _wide(value + "\0")
    if isinstance(value, dict):
        items = b"".join(_variant(*item) for item in value.items())
        sizes = struct.pack("<IQ", len(value), len(head) + 12 + len(items))
        return head + sizes + items + bytes(8 * len(value))
    return head + struct.pack({1: "<?", 3: "<I", 6: "<d"}[kind], value)


def _wide(text):
    return text.encode("utf-16-le")


WRITERS = {"a.czi": write_czi, "a.LIF": write_lif, "a.nd2": write_nd2}
