"""Telling apart things that have the same value, by what is connected."""

from collections.abc import Sequence
from itertools import permutations
from math import inf

from ocula.actions.base import Outcome
from ocula.actions.scene.adding import unused_color
from ocula.actions.scene.base import OnLayers, titles
from ocula.actions.scene.solids import Rank
from ocula.analysis.block import Block
from ocula.analysis.measuring.adjacency import ranked_in_mesh
from ocula.analysis.voxels import voxels_of
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal, Unsupported
from ocula.state.layers import Isosurface, Isovolume, Layer, Pieces, Solid
from ocula.state.scene import Scene
from ocula.wording import listing, plural

Ranks = tuple[Rank, ...]


class KeepPieces(OnLayers):
    """Draw only some of a surface's connected pieces. With nothing given, all are drawn again."""

    kinds = ("isosurface", "isovolume", "label")
    examples = ("keep only the largest piece", "remove the specks")

    only: Ranks = ()
    """By size: 1 is the largest, and -1 the smallest that is drawn."""
    without: Ranks = ()
    specks: bool = True
    apart: bool = False
    """Make those pieces a layer of their own, and keep the rest too."""

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        changed: list[Layer] = []
        says, count = [], 0
        targets = self.targets(scene)
        if (self.only or self.without) and sum(one.kind == "label" for one in targets) > 1:
            raise Refusal("Pieces are ranked within one label, and several are shown; name one.")
        if self.specks and not (self.only or self.without):
            scene, targets = _rejoined(scene, targets)
        for layer in targets:
            assert isinstance(layer, Solid)
            block = workspace.load(scene, layer.data)
            _require_pieces(layer, block)
            own = self._from_the_largest(layer, block)
            new = layer.but(pieces=own._choice(layer, block), visible=True)
            kept, all_of_them = counted(new, block)
            if max((*self.only, *self.without, 0)) > all_of_them or not kept:
                has = plural(all_of_them, "piece")
                raise Refusal(f"That leaves nothing to draw: {titles([layer])} has {has}.")
            says.append(f"{kept:,} of the {plural(all_of_them, 'piece')} of {titles([layer])}")
            count += kept
            if self.apart and kept < all_of_them:
                scene, parted = own._parted(scene, layer, new)
                changed.append(parted)
            else:
                changed.append(new)
        did = f"{'Made a layer of' if self.apart else 'Kept'} {listing(says, most=4)}."
        return Outcome(scene.with_layers(changed), did, values={"count": count})

    def _from_the_largest(self, layer: Solid, block: Block) -> "KeepPieces":
        if min((*self.only, *self.without, 0)) == 0:
            return self
        drawn = _drawn(layer.but(pieces=layer.pieces or _usual(layer, block)), block)[0]
        if min((*self.only, *self.without)) < -len(drawn):
            raise Refusal(f"That {layer.noun} shows {plural(len(drawn), 'piece')}.")
        only, without = (
            tuple(rank if rank > 0 else drawn[rank] for rank in ranks)
            for ranks in (self.only, self.without)
        )
        return self.but(only=only, without=without)

    def _choice(self, layer: Solid, block: Block) -> Pieces | None:
        old = layer.pieces or _usual(layer, block)
        if self.only:
            return old.but(only=self.only, without=(), specks=True)
        if self.without or not self.specks:
            return old.but(without=(*old.without, *self.without), specks=old.specks and self.specks)
        return None

    def _parted(self, scene: Scene, layer: Layer, new: Layer) -> tuple[Scene, Layer]:
        assert isinstance(layer, Solid) and isinstance(new, Solid) and new.pieces
        old = layer.pieces or Pieces(is_below=new.pieces.is_below)
        rest = layer.but(pieces=old.but(without=(*old.without, *self.only)))
        free = max(one.id for one in scene.layers) + 1
        new = new.but(
            id=free,
            name=_piece_name(self.only),
            color=unused_color(scene),
            colormap=None,
            color_by=None,
        )
        return scene.with_layers([rest, new]), new


def _usual(layer: Solid, block: Block) -> Pieces:
    is_below = isinstance(layer, Isosurface) and layer.value < voxels_of(block).background
    return Pieces(is_below=is_below)


def _rejoined(scene: Scene, targets: Sequence[Layer]) -> tuple[Scene, list[Layer]]:
    """A piece that was made a layer of its own goes back into the layer that it was taken from."""
    wholes = {
        piece.id: rest
        for piece, rest in permutations((one for one in scene.layers if isinstance(one, Solid)), 2)
        if piece.pieces and rest.pieces and set(piece.pieces.only) & set(rest.pieces.without)
        if (piece.data, piece.span(-inf, inf)) == (rest.data, rest.span(-inf, inf))
    }
    joined = {one.id: one for one in (wholes.get(target.id, target) for target in targets)}
    gone = [piece for piece, rest in wholes.items() if rest.id in joined]
    return scene.without(gone), list(joined.values())


def _piece_name(ranks: tuple[int, ...]) -> str:
    return "piece" + "s" * (len(ranks) > 1) + f" {listing(map(str, ranks))}"


def counted(layer: Solid, block: Block) -> tuple[int, int]:
    """How many pieces are drawn, and how many there are."""
    drawn, count = _drawn(layer, block)
    return len(drawn), count


def _drawn(layer: Solid, block: Block) -> tuple[list[int], int]:
    """The ranks of those that are drawn, and how many there are."""
    from ocula.render.shipped.pieces import chosen_pieces, ranked_pieces

    low, high = layer.span(block.summary.min, block.summary.max)
    inside, on_cells = (
        (block.values >= low) & (block.values <= high),
        block.field.location == "cell",
    )
    ranks, sizes = (
        ranked_pieces(inside) if block.grid else ranked_in_mesh(block.mesh, inside, on_cells)
    )
    choice = (layer.pieces or Pieces()).model_dump(exclude={"is_below"})
    ranked = chosen_pieces(ranks, sizes, outside=choice["outside"]).cumsum()
    return ranked[chosen_pieces(ranks, sizes, **choice)].tolist(), len(sizes)


def _require_pieces(layer: Solid, block: Block) -> None:
    is_band = isinstance(layer, Isovolume) and not block.is_labels
    low, high = layer.span(block.summary.min, block.summary.max)
    if is_band and block.summary.min < low and high < block.summary.max:
        raise Unsupported(
            "A range with two ends also takes in a film around all higher values, which joins its "
            'pieces; give it one end, as in "threshold above 100".'
        )
