"""What people often ask for and no action does. Knowing these keeps their words from being read
as something else, and lets the reply say so plainly."""

from ocula.language.grammar import Grammar

_BEYOND = {
    "simplify a surface, or sharpen data": "sharpen~|decimate~|deconvolve~|deconvolution",
    'follow that; say it as in "smooth it with sigma 2" or "median filter 3"': (
        "smooth &(the|it|them|this|that|out|$)"
        " | smoother|smoothing|smoothed|smoothen|blur~|gaussian|denoise~ | median filter"
    ),
    "change lighting or materials": (
        "lighting|lights|shadow~|shading|shiny|glossy|matte|specular|metallic|reflection~|cinematic"
        "|photorealistic|texture~ | ambient occlusion"
    ),
    "segment or register data": (
        "watershed|register~|registration|align~|morph~|erode|dilate | skull strip~"
    ),
    "warp by one component of a vector": "warp~ [it] by [the] x|y|z displacement~|component",
    "compute curvatures or spectra": "curvature|fft",
    'follow that; say it as in "the gradient of pressure" or "the anomaly from the 2001 mean"': (
        "gradient~|anomaly|anomalies|subtract~|normalize~ | zonal|annual|seasonal mean~|average~"
    ),
    "diagnose or report; Ocula is not for clinical use": "diagnose~|diagnosis|diagnostic|rads",
    "simulate a radiograph; a sum projection comes nearest": "drr",
    'follow that measurement whole; say it as in "the surface area of label 3"': (
        "surface area | distance between | diameter of | connected component~"
    ),
    'follow that; say it as in "track the largest piece above 40"': "track~",
    "draw two ranges as one layer; ask for each": "(outside [of] | not [in]) [the range] &<span>",
    "count from 1; indices start at 0": "(one|1) based|indexed | counting from 1|one",
    "draw a map of data that has no latitude and longitude": (
        "coastline~|coast~|continents|borders|basemap|robinson|mollweide|mercator"
    ),
    "fill between contours, except on a map": "filled contour~",
    "export in that form; there are PNG, STL, PLY, glTF and VTI": (
        "obj|fbx|3mf|pdf|svg|eps|mp4|avi|mov|webm | transparent <backdrop> | in vr"
        " | virtual reality | stereo"
    ),
    "set pictures side by side": "subplots | split [the] view|screen|channels",
    "mirror or pan the picture": (
        "mirror~ | pan !(the camera) | flip [it] (left right | horizontally)"
    ),
    "restyle or move the title": (
        "[the] title [font|text] (bigger|larger|smaller|bold|italic|font|size|color"
        " | [in] <color> &(<end>|and))"
    ),
    "animate a slice's place": (
        "(animate|sweep|fly|scroll|scrub|cine|<movie>) [of] (through|across) [all] [the]"
        " slices|stack|z | flythrough"
    ),
}


def add_phrases(grammar: Grammar) -> None:
    for what, words in _BEYOND.items():
        grammar.phrase("beyond", words, what=what, cost=0.9)
