"""Scans whose every tissue is known, in Hounsfield units."""

import numpy as np
from scipy.ndimage import gaussian_filter

Z, Y, X = np.indices((72, 72, 64)) - np.array([36, 36, 32])[:, None, None, None]


def ball(x, y, z, rx, ry=None, rz=None):
    return ((X - x) / rx) ** 2 + ((Y - y) / (ry or rx)) ** 2 + ((Z - z) / (rz or rx)) ** 2 < 1


def scanned(*layers):
    values = np.full(X.shape, -1000.0)
    for where, value in layers:
        values[where] = value
    return gaussian_filter(values, 0.6) + np.random.default_rng(0).normal(0, 12, X.shape)


def head(teeth=True):
    """Upright along +z, and facing +y."""
    vault = ball(0, -3, 10, 22, 25, 19) & ~ball(0, -3, 10, 19, 22, 16)
    angles = np.linspace(-1.5, 1.5, 7)
    crowns = [(ball(12 * np.sin(a), 2 + 16 * np.cos(a), -15, 2.1), 2900) for a in angles]
    skin = ball(0, 0, 2, 29, 33, 33)
    return scanned((skin, 40), (vault, 1300), (ball(0, -6, -18, 5, 5, 9), 800), *crowns * teeth)


def chest():
    cage = ball(0, 0, 0, 26, 23, 900) & ~ball(0, 0, 0, 24, 21, 900) & (Z % 9 < 3)
    lungs = ball(-12, 0, 0, 10, 16, 30) | ball(12, 0, 0, 10, 16, 30)
    spine = ball(0, -18, 0, 4, 4, 900)
    return scanned((ball(0, 0, 0, 30, 27, 900), 40), (lungs, -850), (cage | spine, 1100))


def machine():
    """A light block with a dense plate on top: as many materials as a body, in the same order."""
    block = (abs(X) < 24) & (abs(Y) < 24) & (abs(Z) < 20) & ~ball(0, 0, 0, 10, 10, 900)
    return scanned((block, 40), (block & (Z > 15), 1200))


def shells():
    """Balls of radius 28, 17 and 9, each within the last and off its centre."""
    nested = ball(0, 0, 0, 28), ball(7, 0, 0, 17), ball(7, 0, 5, 9)
    return gaussian_filter(sum(100.0 * inside for inside in nested), 0.7)


def islands():
    """Balls of radius 12, 7 and 4 along x, and three specks."""
    values = 1.0 * (ball(-16, 0, 0, 12) | ball(8, 0, 0, 7) | ball(24, 0, 0, 4))
    values[5, 5, 5] = values[60, 60, 9] = values[9, 60, 50] = 1
    return values * 100 + X * 0.01
