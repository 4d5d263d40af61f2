"""One small volume in every format, each written by that format's own library."""

import gzip

import h5py
import mrcfile
import netCDF4
import nibabel
import nrrd
import numpy as np
import pydicom
import pyvista as pv
import tifffile
from pydicom import uid
from vtkmodules.vtkIOImage import vtkMetaImageWriter

VOLUME = np.random.default_rng(0).integers(1, 3000, (5, 12, 16)).astype(np.int16)
SPACING = (0.5, 1.25, 2.0)


def image(values=VOLUME):
    grid = pv.ImageData(dimensions=values.shape[::-1], spacing=SPACING)
    grid["density"] = values.ravel()
    return grid


def vtk(path, cast=None, **options):
    (getattr(image(), cast)() if cast else image()).save(path, **options)


def pvd(path):
    image().save(path.with_name("step.vti"))
    member = '<DataSet timestep="0" file="step.vti"/>'
    path.write_text(f'<VTKFile type="Collection"><Collection>{member}</Collection></VTKFile>')


def nifti(path, kind=nibabel.Nifti1Image, order="<"):
    header = kind.header_class(endianness=order)
    kind(VOLUME.T, np.diag([*SPACING, 1]), header, dtype="i2").to_filename(path)


def write_nrrd(path, encoding="raw", dtype="<i2"):
    header = {"spacings": SPACING, "encoding": encoding}
    nrrd.write(str(path), VOLUME.astype(dtype), header, index_order="C")


def metaimage(path, compressed=False):
    writer = vtkMetaImageWriter()
    writer.SetInputData(image())
    writer.SetFileName(str(path))
    writer.SetCompression(compressed)
    writer.Write()


def mrc(path, dtype="<i2", **options):
    with mrcfile.new(path, VOLUME.astype(dtype), **options) as file:
        file.voxel_size = SPACING


def ome(path, **options):
    sizes = {f"PhysicalSize{axis}": size for axis, size in zip("XYZ", SPACING, strict=True)}
    tifffile.imwrite(path, VOLUME, ome=True, metadata={"axes": "ZYX", **sizes}, **options)


def imagej(path, **options):
    metadata = {"axes": "ZYX", "spacing": SPACING[2], "unit": "um"}
    resolution = 1 / SPACING[0], 1 / SPACING[1]
    tifffile.imwrite(path, VOLUME, imagej=True, resolution=resolution, metadata=metadata, **options)


def appended_tiff(path):
    for plane in VOLUME:
        tifffile.imwrite(path, plane, append=True)


def netcdf(path, format="NETCDF4", **options):
    with netCDF4.Dataset(path, "w", format=format) as file:
        file.title = "A test"
        for name, size, step in zip("zyx", VOLUME.shape, SPACING[::-1], strict=True):
            file.createDimension(name, size)
            file.createVariable(name, "f8", (name,))[:] = np.arange(size) * step
        file.createVariable("density", "i2", tuple("zyx"), **options)[:] = VOLUME


def hdf5(path, dtype="<i2", **options):
    with h5py.File(path, "w") as file:
        dataset = file.create_dataset("scan/density", data=VOLUME.astype(dtype), **options)
        dataset.attrs["element_size_um"] = SPACING[::-1]


def dicom_image(plane, position=None, series="1.2.3", **tags):
    file = pydicom.Dataset()
    file.SOPClassUID, file.SeriesInstanceUID, file.Modality = uid.MRImageStorage, series, "MR"
    file.PatientName, file.PatientID, file.PatientBirthDate = "Roe^Jane", "X4471902", "19700203"
    if position is not None:
        file.ImagePositionPatient = [round(float(value), 4) for value in position]
        file.ImageOrientationPatient = [1, 0, 0, 0, 1, 0]
        file.PixelSpacing, file.SliceThickness = [SPACING[1], SPACING[0]], 9
    file.set_pixel_data(plane, "RGB" if plane.dtype == "u1" else "MONOCHROME2", 8 * plane.itemsize)
    file.update(tags)
    return file


def dicom(folder, heights=(0, 2, 4, 6, 8), values=VOLUME, prefix="im", rle=False, **tags):
    """Neither the files' names nor their numbers follow their positions."""
    folder.mkdir(exist_ok=True)
    numbers = np.random.default_rng(1).permutation(len(heights))
    for plane, height, number in zip(values, heights, numbers, strict=False):
        file = dicom_image(plane, (0, 0, height), InstanceNumber=int(number), **tags)
        if rle:
            file.compress(uid.RLELossless)
        file.save_as(folder / f"{prefix}{number}.dcm", enforce_file_format=True)
    return folder


def one_block(path):
    vtk(member := path.with_name("block.vti"))
    kind, entry = "vtkMultiBlockDataSet", f'<DataSet index="0" file="{member.name}"/>'
    path.write_text(f'<VTKFile type="{kind}" version="1.0"><{kind}>{entry}</{kind}></VTKFile>')


def in_pieces(path):
    from vtkmodules.vtkIOParallelXML import vtkXMLPImageDataWriter

    vtk(whole := path.with_name("whole.vti"))
    reader = pv.get_reader(whole).reader
    writer = vtkXMLPImageDataWriter(file_name=str(path), number_of_pieces=2, end_piece=1)
    writer.SetInputConnection(reader.GetOutputPort())
    writer.Write()
    whole.unlink()


def gzip_in_parts(path):
    plain = path.with_name("plain.nii")
    nifti(plain)
    whole = plain.read_bytes()
    plain.unlink()
    path.write_bytes(gzip.compress(whole[:900]) + gzip.compress(whole[900:]))


SPACED = {
    "a.vti": vtk,
    "a.vtr": lambda path: vtk(path, "cast_to_rectilinear_grid"),
    "a.vts": lambda path: vtk(path, "cast_to_structured_grid"),
    "a.vtk": vtk,
    "text.vtk": lambda path: vtk(path, binary=False),
    "a.pvd": pvd,
    "a.vtm": one_block,
    "a.pvti": in_pieces,
    "a.nii": nifti,
    "a.nii.gz": nifti,
    "parts.nii.gz": gzip_in_parts,
    "second_big.nii": lambda path: nifti(path, nibabel.Nifti2Image, ">"),
    "a.nrrd": write_nrrd,
    "big.nhdr": lambda path: write_nrrd(path, dtype=">i2"),
    "gzip.nrrd": lambda path: write_nrrd(path, "gzip"),
    "bzip2.nrrd": lambda path: write_nrrd(path, "bzip2"),
    "text.nrrd": lambda path: write_nrrd(path, "ascii"),
    "a.mha": metaimage,
    "a.mhd": metaimage,
    "zlib.mhd": lambda path: metaimage(path, compressed=True),
    "series": dicom,
    "rle_series": lambda path: dicom(path, rle=True),
    "a.mrc": mrc,
    "big.map": lambda path: mrc(path, ">i2"),
    "a.map.gz": lambda path: mrc(path, compression="gzip"),
    "a.ome.tif": ome,
    "zlib.ome.tif": lambda path: ome(path, compression="zlib"),
    "imagej.tif": imagej,
    "big_one_page.tif": lambda path: imagej(path, byteorder=">", truncate=True),
    "a.nc": netcdf,
    "zlib.nc": lambda path: netcdf(path, compression="zlib"),
    "classic.nc": lambda path: netcdf(path, "NETCDF3_CLASSIC"),
    "cdf5.nc": lambda path: netcdf(path, "NETCDF3_64BIT_DATA"),
    "a.h5": hdf5,
    "big_gzip.h5": lambda path: hdf5(path, ">i2", compression="gzip"),
}
UNSPACED = {
    "plain.tif": lambda path: tifffile.imwrite(path, VOLUME, metadata=None),
    "lzw.tif": lambda path: tifffile.imwrite(path, VOLUME, compression="lzw", metadata=None),
    "appended.tif": appended_tiff,
    "a.npy": lambda path: np.save(path, VOLUME),
    "fortran_big.npy": lambda path: np.save(path, np.asfortranarray(VOLUME, ">i2")),
    "a_16x12x5_int16.raw": VOLUME.tofile,
    "a_16x12x5_int16_be.raw": VOLUME.astype(">i2").tofile,
}
WRITERS = SPACED | UNSPACED
