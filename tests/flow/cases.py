"""One duct, 4 × 2 × 1, in each format that has blocks: u = (1 + y) t along x, and p = 8 - 2x."""

import h5py
import numpy as np
import pyvista as pv

TIMES = (0.5, 2)


def velocity(points, time=1):
    return np.c_[(1 + points[:, 1]) * time, np.zeros((len(points), 2))]


def pressure(points):
    return 8 - 2 * points[:, 0]


def filled(mesh, time=1):
    mesh["p"], mesh["U"] = pressure(mesh.points), velocity(mesh.points, time)
    return mesh


def duct(start=0, stop=4):
    x = np.linspace(start, stop, 2 * (stop - start) + 1)
    return pv.RectilinearGrid(x, [0, 0.25, 1, 1.5, 2], [0, 0.5, 1]).cast_to_unstructured_grid()


def patches_of(mesh):
    """With faces that look outward."""
    skin = mesh.extract_surface(algorithm="dataset_surface")
    x = skin.cell_centers().points[:, 0]
    faces = {"inlet": x == 0, "outlet": x == 4, "walls": (x > 0) & (x < 4)}
    patches = {name: skin.extract_cells(np.flatnonzero(own)) for name, own in faces.items()}
    for patch in patches.values():
        patch.clear_data()
    return patches


def vtm(path, time=1):
    """The outlet has no values of its own, and the inlet's faces look inward."""
    patches = patches_of(duct())
    inlet = patches["inlet"].extract_surface(algorithm="dataset_surface").flip_faces()
    inlet.clear_data()
    boundary = patches | {"inlet": filled(inlet, time), "walls": filled(patches["walls"], time)}
    blocks = {"upstream": filled(duct(0, 1), time), "downstream": filled(duct(1, 4), time)}
    pv.MultiBlock(blocks | {"boundary": pv.MultiBlock(boundary)}).save(path)


def series(path, entries):
    lines = "".join(f'<DataSet timestep="{t}" {part} file="{f}"/>' for t, part, f in entries)
    path.write_text(f"<VTKFile><Collection>{lines}</Collection></VTKFile>")


def vtm_series(path):
    for time in TIMES:
        vtm(path.with_name(f"at{time}.vtm"), time)
    series(path, [(time, "", f"at{time}.vtm") for time in TIMES])


def parts_series(path):
    parts = {"upstream": (0, 1), "downstream": (1, 4)}
    entries = [(t, f'name="{name}"', f"{name}{t}.vtu") for t in TIMES for name in parts]
    for (time, _, file), ends in zip(entries, [*parts.values()] * 2, strict=True):
        filled(duct(*ends), time).save(path.with_name(file))
    series(path, entries)


def pvtu(path):
    """The first piece has a layer of ghost cells."""
    first, second = filled(duct(0, 3)), filled(duct(2, 4))
    first.cell_data["vtkGhostType"] = (first.cell_centers().points[:, 0] > 2).astype("u1")
    for number, piece in enumerate((first, second)):
        piece.save(path.with_name(f"piece{number}.vtu"))
    pieces = '<Piece Source="piece0.vtu"/><Piece Source="piece1.vtu"/>'
    kind = "PUnstructuredGrid"
    path.write_text(f'<VTKFile type="{kind}"><{kind}>{pieces}</{kind}></VTKFile>')


def _foam_file(path, kind, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    head = f"FoamFile\n{{\nversion 2.0;\nformat ascii;\nclass {kind};\nobject {path.name};\n}}\n"
    path.write_text(f"{head}{body}\n")


def _foam_list(rows, lead=""):
    items = (f"{lead}({' '.join(map(str, row))})" if np.ndim(row) else str(row) for row in rows)
    return "{}\n(\n{}\n)".format(len(rows), "\n".join(items))


def _foam_part(root, mesh):
    """The faces between cells come first, and then those of each patch."""
    sides = {}
    for number, cell in enumerate(mesh.cell):
        corners = np.array(cell.point_ids)
        for axis in range(3):
            for end, order in ((np.min, [0, 2, 3, 1]), (np.max, [0, 1, 3, 2])):
                face = corners[cell.points[:, axis] == end(cell.points[:, axis])][order]
                face = face[::-1] if axis == 1 else face
                sides.setdefault(frozenset(face), []).append((number, face))
    inner = sorted((one for one in sides.values() if one[1:]), key=lambda s: (s[0][0], s[1][0]))
    groups = {"inlet": [], "outlet": [], "walls": [], "procBoundary0to1": []}
    for side in (one for one in sides.values() if not one[1:]):
        x = mesh.points[side[0][1], 0]
        ends = {0: "inlet", 4: "outlet"}.get(x[0], "procBoundary0to1")
        groups["walls" if np.ptp(x) else ends].append(side)
    groups = {name: own for name, own in groups.items() if own or "proc" not in name}
    faces = [side[0] for side in (*inner, *(one for own in groups.values() for one in own))]
    kinds = {"walls": "wall; inGroups 1(wall)", "procBoundary0to1": "processor"}
    starts = len(inner) + np.cumsum([0, *map(len, groups.values())])
    boundary = "\n".join(
        f"{name} {{ type {kinds.get(name, 'patch')}; nFaces {len(own)}; startFace {start}; }}"
        for (name, own), start in zip(groups.items(), starts, strict=False)
    )
    for name, kind, body in (
        ("points", "vectorField", _foam_list(mesh.points)),
        ("faces", "faceList", _foam_list([face for _, face in faces], "4")),
        ("owner", "labelList", _foam_list([cell for cell, _ in faces])),
        ("neighbour", "labelList", _foam_list([side[1][0] for side in inner])),
        ("boundary", "polyBoundaryMesh", f"{len(groups)}\n(\n{boundary}\n)"),
    ):
        _foam_file(root / "constant" / "polyMesh" / name, kind, body)
    centres = mesh.cell_centers().points
    for time in (0, *TIMES):
        for name, kind, units, values, fixed in (
            ("U", "Vector", "0 1 -1", velocity(centres, time), {"walls": "(0 0 0)"}),
            ("p", "Scalar", "0 2 -2", pressure(centres), {"inlet": "8", "outlet": "0"}),
        ):
            rules = {patch: f"fixedValue; value uniform {own}" for patch, own in fixed.items()}
            sides = "\n".join(f"{n} {{ type {rules.get(n, 'zeroGradient')}; }}" for n in groups)
            body = (
                f"dimensions [{units} 0 0 0 0];\ninternalField nonuniform List<{kind.lower()}>\n"
                f"{_foam_list(values)};\nboundaryField\n{{\n{sides}\n}}"
            )
            _foam_file(root / str(time) / name, f"vol{kind}Field", body)


def foam(path, decomposed=False):
    case = path.parent if path.suffix else path
    _foam_file(case / "system" / "controlDict", "dictionary", "application icoFoam;")
    parts = {"processor0": (0, 2), "processor1": (2, 4)} if decomposed else {"": (0, 4)}
    for folder, ends in parts.items():
        _foam_part(case / folder, duct(*ends))
    if path.suffix:
        path.touch()


def _node(parent, name, label, values=None):
    """As the CGNS standard maps a node to HDF5."""
    node = parent.create_group(name, track_order=True)
    is_text = isinstance(values, str)
    values = np.frombuffer(values.encode(), "i1") if is_text else values
    kinds = {"i1": "C1", "i4": "I4", "f4": "R4", "f8": "R8"}
    kind = "MT" if values is None else kinds[values.dtype.str[1:]]
    _label(node, name, label, kind)
    node.attrs["flags"] = np.array([1], "i4")
    if values is not None:
        node[" data"] = values
    return node


def _label(node, name, label, kind):
    for key, text, size in (("name", name, 33), ("label", label, 33), ("type", kind, 3)):
        node.attrs[key] = np.array(text, f"S{size}")


def cgns(path):
    """Two structured zones, with values at their vertices. The floor has no family."""
    with h5py.File(path, "w", track_order=True) as file:
        _label(file, "HDF5 MotherNode", "Root Node of HDF5 File", "MT")
        file[" format"] = np.frombuffer(b"IEEE_LITTLE_32\0", "i1")
        file[" hdf5version"] = np.frombuffer(b"HDF5 Version 1.10.6".ljust(33, b"\0"), "i1")
        _node(file, "CGNSLibraryVersion", "CGNSLibraryVersion_t", np.array([3.3], "f4"))
        base = _node(file, "Base", "CGNSBase_t", np.array([3, 3], "i4"))
        for name, ends, patch in (("upstream", (0, 1), "inlet"), ("downstream", (1, 4), "outlet")):
            points = duct(*ends).points.astype(float)
            shape = np.array([len(points) // 15, 5, 3])
            zone = _node(base, name, "Zone_t", np.array([shape, shape - 1, 0 * shape], "i4"))
            _node(zone, "ZoneType", "ZoneType_t", "Structured")
            grid = _node(zone, "GridCoordinates", "GridCoordinates_t")
            solution = _node(zone, "FlowSolution", "FlowSolution_t")
            arrays = [(solution, "Pressure", pressure(points))]
            for axis, letter in enumerate("XYZ"):
                arrays += [(grid, f"Coordinate{letter}", points[:, axis])]
                arrays += [(solution, f"Velocity{letter}", velocity(points)[:, axis])]
            for parent, array, values in arrays:
                _node(parent, array, "DataArray_t", values.reshape(shape[::-1]))
            sides, i = _node(zone, "ZoneBC", "ZoneBC_t"), 1 if patch == "inlet" else shape[0]
            side = _node(sides, patch, "BC_t", "FamilySpecified")
            _node(side, "PointRange", "IndexRange_t", np.array([[i, 1, 1], [i, 5, 3]], "i4"))
            _node(side, "FamilyName", "FamilyName_t", patch)
            _node(_node(base, patch, "Family_t"), "FamilyBC", "FamilyBC_t", "BCGeneral")
        floor = _node(sides, "floor", "BC_t", "BCWall")
        _node(floor, "PointRange", "IndexRange_t", np.array([[1, 1, 1], [7, 5, 1]], "i4"))


def write_bar(path):
    """A cantilever whose tip moves down by 0.0016."""
    bar = duct()
    bar["Displacement"] = np.outer(bar.points[:, 0] ** 2, (0, 0, -1e-4))
    bar["stress"] = 4 - bar.points[:, 0]
    bar.save(path)


def write_swirl(path):
    """A Gaussian vortex about the z axis, with Q > 0 within a radius of 1 / sqrt(2)."""
    grid = pv.ImageData(dimensions=(33, 33, 5), spacing=(0.125,) * 3, origin=(-2, -2, 0))
    x, y, _ = grid.points.T
    grid["temperature"] = 300 + x
    grid["velocity"] = np.c_[-y, x, 0 * x] * np.exp(-(x**2) - y**2)[:, None]
    grid.save(path)


CASES = {
    "a.vtm": vtm,
    "blocks.pvd": vtm_series,
    "parts.pvd": parts_series,
    "a.pvtu": pvtu,
    "a.foam": foam,
    "case": foam,
    "decomposed.foam": lambda path: foam(path, decomposed=True),
    "a.cgns": cgns,
}
