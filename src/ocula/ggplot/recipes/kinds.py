"""What each kind of plot is called, and which of its parts is the main one."""

from ocula.state.figure.grammar import Part

_KINDS: dict[str, tuple[str, Part]] = {
    "scatter": ("scatter plot", "points"),
    "line": ("line plot", "lines"),
    "bar": ("bar chart", "bars"),
    "means": ("plot of means", "mean"),
    "pie": ("pie chart", "bars"),
    "histogram": ("histogram", "bars"),
    "density": ("density plot", "density"),
    "box": ("box plot", "boxes"),
    "violin": ("violin plot", "violins"),
    "raincloud": ("raincloud plot", "violins"),
    "strip": ("strip plot", "points"),
    "ridgeline": ("ridgeline plot", "density"),
    "heatmap": ("heatmap", "tiles"),
    "correlation": ("correlation matrix", "tiles"),
    "pca": ("PCA plot", "points"),
    "volcano": ("volcano plot", "points"),
    "ma": ("MA plot", "points"),
    "enrichment": ("enrichment plot", "points"),
    "manhattan": ("Manhattan plot", "points"),
    "qq": ("QQ plot", "points"),
    "survival": ("Kaplan–Meier plot", "lines"),
    "forest": ("forest plot", "points"),
    "venn": ("Venn diagram", "circles"),
}
NAMES = {kind: name for kind, (name, _) in _KINDS.items()}
MAIN_PARTS = {kind: part for kind, (_, part) in _KINDS.items()}
