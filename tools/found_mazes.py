"""Mazes as they are found on the web and photographed: no magenta or cyan, and any colours, size, light and angle.

`paint-variants` writes one of each kind for a seed. What is meant by each is its start and finish, the pitch of its
cells, the length of its route through their middles, and a line across each wall (`shut`).
"""

from __future__ import annotations

import colorsys
import io
import math
import random
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

Point = tuple[float, float]
Colour = tuple[int, int, int]
Cell = tuple[int, int]
BLACK, WHITE = (0, 0, 0), (255, 255, 255)
FONTS = ["DejaVuSans.ttf", "DejaVuSans-Bold.ttf", "DejaVuSerif.ttf"]
SPARE_FONT = Path(__file__).parent.parent / "res/fonts/PressStart2P.ttf"
OVERSAMPLING = 2


class Sheet:
    """A perfect maze of square or ring-shaped cells with two doors, on a picture that is being painted."""

    def __init__(self, rnd: random.Random, thickness: float | None = None, pitch: float | None = None, margin: float = 0.6) -> None:
        self.rnd = rnd
        self.pitch = pitch or rnd.uniform(16, 48)
        self.columns, self.rows = (rnd.randint(7, max(9, min(30, int(760 / self.pitch)))) for _ in range(2))
        self.thickness = max(1.5, self.pitch * (thickness or rnd.choice([0.06, 0.1, 0.15, 0.25, 0.4])))
        self.margin = self.pitch * rnd.uniform(margin, margin + 1.5)
        self.size = (round(self.columns * self.pitch + 2 * self.margin), round(self.rows * self.pitch + 2 * self.margin))
        self.wobble = rnd.choice([0, 0, 0, 0.05]) * self.pitch
        self.is_round = rnd.random() < 0.2
        if rnd.random() < 0.7:
            self.doors = [((x, y), (x, y + out)) for x, y, out in ((rnd.randrange(self.columns), 0, -1), (rnd.randrange(self.columns), self.rows - 1, 1))]
        else:
            self.doors = [((x, y), (x + out, y)) for x, y, out in ((0, rnd.randrange(self.rows // 2 - 1), -1), (self.columns - 1, self.rows - 1 - rnd.randrange(self.rows // 2), 1))]
        self.carve()
        self.view: Callable[[Point], Point] = lambda point: point
        self.scale = 1.0

    def carve(self) -> None:
        first = self.doors[0][0]
        parents, growing = {first: first}, [first]
        branching = self.rnd.choice([0, 0.2, 0.6])
        while growing:
            at = self.rnd.randrange(len(growing)) if self.rnd.random() < branching else -1
            free = [(x, y) for x, y in neighbours(growing[at]) if (x, y) not in parents and 0 <= x < self.columns and 0 <= y < self.rows]
            if free:
                cell = self.rnd.choice(free)
                parents[cell] = growing[at]
                growing.append(cell)
            else:
                growing.pop(at)
        passages = {frozenset(pair) for pair in [*parents.items(), *self.doors]}
        self.walls = sorted({tuple(sorted((cell, other))) for cell in parents for other in neighbours(cell) if {cell, other} not in passages})
        self.route = [self.doors[1][0]]
        while self.route[-1] != first:
            self.route.append(parents[self.route[-1]])

    def place(self, x: float, y: float) -> Point:
        """Where a place among the cells is on the sheet. A round maze is the square one with its corners drawn in."""
        if self.is_round:
            u, v = (x + 0.5) / self.columns * 2 - 1, (y + 0.5) / self.rows * 2 - 1
            x, y = (u * (1 - 0.14 * v * v) + 1) * self.columns / 2 - 0.5, (v * (1 - 0.14 * u * u) + 1) * self.rows / 2 - 0.5
        sway = self.wobble * math.sin(x * 2.1 + y * 1.3), self.wobble * math.sin(y * 1.9 - x * 1.7)
        return self.margin + (x + 0.5) * self.pitch + sway[0], self.margin + (y + 0.5) * self.pitch + sway[1]

    def beyond(self, door: int, cells: float) -> Point:
        """The place that is some cells outside a door."""
        (x, y), (out_x, out_y) = self.doors[door]
        door_x, door_y = self.place((x + out_x) / 2, (y + out_y) / 2)
        return door_x + (out_x - x) * cells * self.pitch, door_y + (out_y - y) * cells * self.pitch

    def is_outer(self, wall: tuple[Cell, Cell]) -> bool:
        return any(not (0 <= x < self.columns and 0 <= y < self.rows) for x, y in wall)

    def paint(self, floor: Colour, wall: Colour | Callable[[tuple[Cell, Cell]], Colour], outline: Colour | None = None) -> Image.Image:
        image = Image.new("RGB", tuple(side * OVERSAMPLING for side in self.size), floor)
        draw = ImageDraw.Draw(image)
        layers = [(outline, self.thickness), (wall, self.thickness - 3)] if outline else [(wall, self.thickness)]
        for colour, width in layers:
            for pair in self.walls:
                (ax, ay), (bx, by) = pair
                ends = [self.place((ax + bx + side * (by - ay)) / 2, (ay + by + side * (bx - ax)) / 2) for side in (-1, 1)]
                ends = [(x * OVERSAMPLING, y * OVERSAMPLING) for x, y in ends]
                fill, half = colour(pair) if callable(colour) else colour, width * OVERSAMPLING / 2
                draw.line(ends, fill, round(2 * half))
                for x, y in ends:
                    draw.rectangle([x - half + 0.5, y - half + 0.5, x + half - 0.5, y + half - 0.5], fill)
        return image.resize(self.size, Image.BOX)

    def photograph(self, image: Image.Image, surround: Colour, slant: float) -> Image.Image:
        """The sheet on a table, seen at an angle."""
        width, height = self.size
        self.scale = self.rnd.uniform(1, 1.8)
        size = round(width * self.scale * 1.45), round(height * self.scale * 1.45)
        turn = self.rnd.uniform(-0.1, 0.1)
        flat = [(0, 0), (width, 0), (width, height), (0, height)]
        seen = []
        for x, y in flat:
            x, y = ((along - side / 2 + self.rnd.uniform(-slant, slant) * side) * self.scale for along, side in ((x, width), (y, height)))
            seen.append((size[0] / 2 + x * math.cos(turn) - y * math.sin(turn), size[1] / 2 + x * math.sin(turn) + y * math.cos(turn)))
        a, b, c, d, e, f, g, h = homography(flat, seen)
        self.view = lambda p: ((a * p[0] + b * p[1] + c) / (g * p[0] + h * p[1] + 1), (d * p[0] + e * p[1] + f) / (g * p[0] + h * p[1] + 1))
        if self.view(self.beyond(0, 0))[1] > self.view(self.beyond(1, 0))[1]:
            self.doors.reverse()
        return image.transform(size, Image.PERSPECTIVE, homography(seen, flat), Image.BILINEAR, fillcolor=surround)

    def meant(self) -> dict:
        seen = lambda cell: self.view(self.place(*cell))
        return {
            "start": self.view(self.beyond(0, 0)),
            "finish": self.view(self.beyond(1, 0)),
            "pitch": self.pitch * self.scale,
            "route": sum(math.dist(seen(a), seen(b)) for a, b in pairwise(self.route)) + self.pitch * self.scale,
            "shut": [[round(along) for cell in pair for along in seen(cell)] for pair in self.walls if not self.is_outer(pair)],
        }


def neighbours(cell: Cell) -> list[Cell]:
    x, y = cell
    return [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]


def homography(sources: list[Point], targets: list[Point]) -> list[float]:
    rows = []
    for (x, y), (u, v) in zip(sources, targets):
        rows += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
    return np.linalg.solve(np.array(rows, float), np.ravel(targets)).tolist()


def colour(rnd: random.Random, saturation: Point, value: Point, hue: Point = (0, 1)) -> Colour:
    return tuple(round(255 * part) for part in colorsys.hsv_to_rgb(*(rnd.uniform(*span) for span in (hue, saturation, value))))


def lit(rnd: random.Random, image: Image.Image, dimmest: float, noise: float) -> Image.Image:
    """Light that falls off to one side, and a sensor's noise."""
    y, x = np.ogrid[-1 : 1 : image.height * 1j, -1 : 1 : image.width * 1j]
    angle = rnd.uniform(0, math.tau)
    slope = (x * math.cos(angle) + y * math.sin(angle)).astype(np.float32)
    light = dimmest + (rnd.uniform(0.8, 1) - dimmest) / (1 + np.exp(-rnd.choice([2, 3, 12]) * (slope + rnd.uniform(0, 0.5))))
    grain = np.random.default_rng(rnd.getrandbits(32)).standard_normal(light.shape, np.float32) * noise
    return Image.fromarray((np.asarray(image) * light[..., None] + grain[..., None]).clip(0, 255).astype(np.uint8))


def font(rnd: random.Random, size: float) -> ImageFont.FreeTypeFont:
    try:
        return ImageFont.truetype(rnd.choice(FONTS), round(size))
    except OSError:
        return ImageFont.truetype(str(SPARE_FONT), round(size * 0.7))


def light_walls(rnd: random.Random) -> tuple[Sheet, Image.Image]:
    sheet = Sheet(rnd)
    return sheet, sheet.paint(rnd.choice([BLACK, colour(rnd, (0, 1), (0.05, 0.3))]), rnd.choice([WHITE, colour(rnd, (0, 0.8), (0.75, 1))]))


def black_road(rnd: random.Random) -> tuple[Sheet, Image.Image]:
    sheet = Sheet(rnd)
    sheet.is_round, sheet.wobble, sheet.margin = False, 0, 0
    sheet.size = round(sheet.columns * sheet.pitch), round(sheet.rows * sheet.pitch)
    sheet.thickness = sheet.pitch * rnd.uniform(0.3, 0.6)
    return sheet, sheet.paint(colour(rnd, (0, 0.2), (0, 0.25)), WHITE)


def coloured_walls(rnd: random.Random) -> tuple[Sheet, Image.Image]:
    sheet = Sheet(rnd, margin=1.6)
    image = sheet.paint(rnd.choice([WHITE, colour(rnd, (0, 0.15), (0.93, 1))]), colour(rnd, (0.5, 1), (0.55, 1)))
    if rnd.random() < 0.7:
        x = sheet.size[0] * (0.1 if sheet.beyond(0, 0)[0] > sheet.size[0] / 2 else 0.8)
        ImageDraw.Draw(image).ellipse([x, 2, x + sheet.pitch * 1.2, sheet.pitch * 0.7], BLACK)
    return sheet, image


def pink_walls(rnd: random.Random) -> tuple[Sheet, Image.Image]:
    sheet = Sheet(rnd)
    return sheet, sheet.paint(WHITE, colour(rnd, (0.6, 1), (0.7, 1), rnd.choice([(0.8, 0.92), (0.47, 0.53)])))


def hedges(rnd: random.Random) -> tuple[Sheet, Image.Image]:
    sheet = Sheet(rnd, thickness=rnd.uniform(0.3, 0.5), pitch=rnd.uniform(26, 60))
    sand, hedge = colour(rnd, (0.15, 0.4), (0.8, 0.95), (0.1, 0.15)), colour(rnd, (0.5, 0.9), (0.4, 0.7), (0.22, 0.38))
    return sheet, lit(rnd, sheet.paint(sand, hedge, rnd.choice([None, (25, 50, 20)])), 0.8, rnd.uniform(0, 7))


def grey_among_black(rnd: random.Random) -> tuple[Sheet, Image.Image]:
    sheet = Sheet(rnd, thickness=0.08, pitch=rnd.uniform(8, 30))
    grey, every = (rnd.randint(110, 195),) * 3, rnd.randint(3, 6)
    is_bold = lambda wall: sheet.is_outer(wall) or wall[1][wall[0][0] == wall[1][0]] % every == 0
    return sheet, sheet.paint(WHITE, lambda wall: BLACK if is_bold(wall) else grey)


def faint_outer_wall(rnd: random.Random) -> tuple[Sheet, Image.Image]:
    sheet = Sheet(rnd, thickness=rnd.uniform(0.07, 0.15))
    ink = lambda wall: (rnd.randint(140, 205),) * 3 if sheet.is_outer(wall) and rnd.random() < 0.4 else (25, 25, 30)
    return sheet, sheet.paint(WHITE, ink).filter(ImageFilter.GaussianBlur(rnd.uniform(0, 0.8)))


def blurred(rnd: random.Random) -> tuple[Sheet, Image.Image]:
    sheet = Sheet(rnd, thickness=0.1, pitch=rnd.uniform(26, 50))
    image = sheet.paint(colour(rnd, (0, 0.1), (0.55, 0.95)), (20, 20, 20))
    shaken = Image.linear_gradient("L").rotate(rnd.choice([0, 90, 180, 270])).resize(image.size)
    image.paste(image.filter(ImageFilter.GaussianBlur(sheet.pitch * rnd.uniform(0.05, 0.1))), mask=shaken)
    return sheet, lit(rnd, image, 0.75, 2)


def watermarked(rnd: random.Random) -> tuple[Sheet, Image.Image]:
    sheet = Sheet(rnd)
    image = sheet.paint(WHITE, rnd.choice([BLACK, colour(rnd, (0.6, 1), (0.3, 0.7))]))
    mark, opacity, typeface = Image.new("L", image.size), rnd.randint(70, 150), font(rnd, sheet.pitch * 1.3)
    for y in range(0, image.height, round(sheet.pitch * 3.3)):
        ImageDraw.Draw(mark).text((-rnd.randrange(60), y), "sample   " * 12, opacity, typeface)
    image.paste(rnd.choice([WHITE, (235, 235, 235)]), mask=mark.rotate(rnd.uniform(-35, 35)))
    return sheet, image


def shadowed_photo(rnd: random.Random) -> tuple[Sheet, Image.Image]:
    sheet = Sheet(rnd, thickness=rnd.uniform(0.07, 0.2), margin=2)
    paper = colour(rnd, (0, 0.15), (0.85, 1))
    image = sheet.paint(paper, colour(rnd, (0, 0.7), (0.05, 0.35)))
    if sheet.doors[0][1][1] >= 0:
        ImageDraw.Draw(image).text((sheet.size[0] * 0.3, 3), "Puzzle 12", (30, 30, 30), font(rnd, sheet.pitch * 0.8))
    image = sheet.photograph(image, rnd.choice([paper, colour(rnd, (0.2, 0.6), (0.2, 0.6), (0.05, 0.12))]), 0.04)
    return sheet, lit(rnd, image.filter(ImageFilter.GaussianBlur(0.7)), rnd.uniform(0.15, 0.5), rnd.uniform(1, 4))


def screen_photo(rnd: random.Random) -> tuple[Sheet, Image.Image]:
    sheet = Sheet(rnd, thickness=rnd.uniform(0.1, 0.25), pitch=rnd.uniform(22, 44), margin=1)
    image = sheet.photograph(sheet.paint((225, 232, 250), (30, 32, 48)), (18, 18, 20), 0.1)
    y, x = np.ogrid[: image.height, : image.width]
    moire = 1 - rnd.uniform(0.02, 0.08) * (1 + np.sin(x * rnd.uniform(0.2, 1.2) + y * rnd.uniform(0, 0.4) + x * y / 9000))
    spot = ((x - image.width * rnd.random()) ** 2 + (y - image.height * rnd.random()) ** 2) / (image.width / 4) ** 2
    glare = (rnd.uniform(0.2, 0.6) * np.exp(-spot))[..., None]
    image = Image.fromarray((np.asarray(image) * moire[..., None] * (1 - glare) + 255 * glare).astype(np.uint8))
    return sheet, lit(rnd, image, rnd.uniform(0.35, 0.7), 3)


def arrows(rnd: random.Random) -> tuple[Sheet, Image.Image]:
    sheet = Sheet(rnd, pitch=rnd.uniform(22, 48), margin=2)
    if rnd.random() < 0.6:
        sheet.doors.reverse()
    image = sheet.paint(WHITE, BLACK)
    length, barb, shaft = (sheet.pitch * rnd.uniform(*span) for span in ((0.7, 1.3), (0.2, 0.35), (0.04, 0.1)))
    ink, is_triangle = rnd.choice([BLACK, (220, 30, 30), (30, 60, 200)]), rnd.random() < 0.25
    for door, sign in ((0, -1), (1, 1))[: rnd.choice([1, 2, 2])]:
        (x, y), ((inner_x, inner_y), (outer_x, outer_y)) = sheet.beyond(door, 1), sheet.doors[door]
        right, down = sign * (outer_x - inner_x), sign * (outer_y - inner_y)
        half = [(length / 2 - barb * 1.6, barb)] + ([] if is_triangle else [(length / 2 - barb * 1.6, shaft), (-length / 2, shaft)])
        shape = [(length / 2, 0), *half, *((along, -across) for along, across in reversed(half))]
        ImageDraw.Draw(image).polygon([(x + along * right - across * down, y + along * down + across * right) for along, across in shape], ink)
    return sheet, image


def words(rnd: random.Random) -> tuple[Sheet, Image.Image]:
    sheet = Sheet(rnd, pitch=rnd.uniform(26, 48), margin=3.5)
    if rnd.random() < 0.6:
        sheet.doors.reverse()
    image = sheet.paint(WHITE, BLACK)
    pair = rnd.choice([("Start", "Finish"), ("START", "FINISH"), ("START", "END"), ("Start", "Goal"), ("Enter", "Exit"), ("IN", "OUT")])
    ink, typeface = rnd.choice([BLACK, (200, 30, 30)]), font(rnd, sheet.pitch * rnd.uniform(0.55, 0.8))
    for door, word in enumerate(pair):
        is_beside = sheet.doors[door][0][1] == sheet.doors[door][1][1]
        ImageDraw.Draw(image).text(sheet.beyond(door, 1.8 if is_beside else 0.8), word, ink, typeface, "mm")
    return sheet, image


DRAWN = [light_walls, black_road, coloured_walls, pink_walls, grey_among_black, faint_outer_wall, watermarked, arrows, words]
PHOTOGRAPHED = [hedges, blurred, shadowed_photo, screen_photo]


def variants(seed: int) -> Iterator[tuple[str, bytes, dict]]:
    """The name, the content and the meaning of one file of each kind."""
    for kind in DRAWN + PHOTOGRAPHED:
        rnd = random.Random(f"{seed} {kind.__name__}")
        sheet, image = kind(rnd)
        extension, form = rnd.choice([("jpg", "JPEG"), ("jpg", "JPEG"), ("webp", "WEBP")] + [("png", "PNG")] * 2 * (kind in DRAWN))
        content = io.BytesIO()
        image.save(content, form, quality=rnd.randint(60, 92), method=0)
        yield f"found_{kind.__name__}.{extension}", content.getvalue(), sheet.meant()
