// The pictures on the cards. Each is the left half of a drawing, 48 units wide, and is mirrored.

import { h } from "../ui/dom.js";

const oval = (x, y, across, down = across) =>
  `M${x - across} ${y}a${across} ${down} 0 1 0 ${2 * across} 0a${across} ${down} 0 1 0 ${-2 * across} 0z`;

// `solid` is filled, `line` stroked and `light` filled in the paper's colour. `lone` is stroked, unmirrored.
const DRAWINGS = {
  bat: {
    solid: ["M24 18l-2-1-2.5-5-1 8C14 19 11 15 10 11 4 15 1 22 1 30c3-3 6-3 8 1 3-3 6-2 8 2 3-1 5 2 7 6z"],
    light: [oval(21.7, 21.5, 1.1)],
  },
  cockroach: {
    solid: [oval(24, 30, 7, 13.5), oval(24, 14.5, 4.2, 3.6)],
    line: "M22 12C19 4 13 2 7 5M19 22l-6-2-2-6M18 28l-7 1-5 4M19 35l-5 4-1 7",
    light: ["M24 22h-.5v20h.5z"],
  },
  fly: {
    solid: [oval(24, 27, 4.5, 11), oval(20.5, 12, 4)],
    line: "M21 19C11 21 4 32 7 38c7 2 13-8 14-19zM20 18l-7-2-2-6M22 36l-3 7",
    light: [oval(19.8, 11.2, 1.3)],
  },
  rat: {
    solid: [oval(11.5, 13, 8), "M24.3 13C15 13 12 19 14 25l8 15h2.3z", oval(24, 41, 3)],
    line: "M19 35L6 32M20 38L7 41",
    light: [oval(19.3, 24.5, 1.7), oval(10.5, 12, 4)],
  },
  scorpion: {
    solid: [oval(24, 24, 5, 9.5), "M11 13C4 11 4 4 8 1l2 7 4-6c3 4 2 9-3 11z"],
    line: "M21 18l-8-1-2-5M20 22l-8 1-3 3M20 26l-7 3-2 4M21 30l-5 4-1 4",
    lone: "M24 32c-1 8 3 13 9 12s9-7 6-12l-4 2",
  },
  spider: {
    solid: [oval(24, 31, 7, 8.5), oval(24, 19.5, 4.5)],
    line: "M22 18l-7-6 1-9M21 20L10 17 6 9M21 22L9 25l-5 9M21 24l-9 10 1 11",
    light: ["M24 31l-2.5-4H24zM24 31l-2.5 4H24z"],
  },
  "stink-bug": {
    solid: ["M24.3 14H19l-8 6 2 4c-1 10 4 17 11.3 20z", oval(24, 12, 3.5, 4)],
    line: "M22 10l-5-3-2-5M15 18l-6-4-3 1M13 27l-6 1-3 4M15 35l-5 3-1 6",
    light: ["M24 33l-6-11h1.5L24 30.5z"],
  },
  toad: {
    solid: [oval(24, 28, 14, 13), oval(16.5, 15, 5), oval(8, 33, 4.5, 7)],
    line: "M9 40l-6 2M17 38v5l-4 1M17 43l3 1",
    light: [oval(16.5, 14.5, 2.2), "M24 26c-4 0-8-1-11-4 2 4 6 6 11 6z"],
  },
  joker: {
    solid: ["M24.3 8c-3 5-5 10-5 16C16 16 9 14 4 22c6-1 8 6 8 14h12.3z", oval(4, 26, 2.8), oval(24, 6, 2.8)],
    line: "M12 40h12",
  },
  K: { solid: ["M24.3 9L16 25 5 15l4 21h15.3z", oval(5, 13, 2.5), oval(24, 7, 2.5)], line: "M9 40h15" },
  Q: {
    solid: ["M24.3 36H11L4 20l11 8 1-15 8.3 13z", oval(4, 17, 2.5), oval(16, 10, 2.5)],
    line: "M11 40h13",
  },
  J: { solid: ["M24.3 6L9 11c0 16 4 25 15.3 32z"], light: ["M24 14l-6 9 6 9z"] },
  pip: { solid: ["M24.3 8C21 15 17 20 12 24c5 4 9 9 12.3 16z"] },
  attack: { solid: ["M24.3 2l-4.3 14-9-5 5 9L2 24l14 4-5 9 9-5 4.3 14z"] },
  compromise: { line: `${oval(17, 24, 12)}${oval(17, 24, 11)}` },
  edict: { solid: [oval(24, 24, 10)], lone: "M14 22C-6 35 6 39 26 30S52 10 33 16" },
};

export const hasPicture = (name) => Object.hasOwn(DRAWINGS, name);

export function picture(name) {
  const { solid = [], line, light = [], lone } = DRAWINGS[name];
  const both = (classes, d) => [
    h(`path${classes}`, { d }),
    h(`path${classes}`, { d, transform: "matrix(-1 0 0 1 48 0)" }),
  ];
  return h(
    "svg.picture",
    { viewBox: "0 0 48 48", "aria-hidden": true },
    solid.map((d) => both("", d)),
    line && both(".line", line),
    lone && h("path.line", { d: lone }),
    light.map((d) => both(".light", d)),
  );
}
