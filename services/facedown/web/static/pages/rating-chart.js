// A rating over time, as a line with a step for each game.

import { h } from "../ui/dom.js";
import { counted, when } from "../ui/words.js";

const [WIDTH, HEIGHT, LEFT, EDGE, BELOW] = [300, 140, 38, 8, 26]; // no phone has to shrink its text
const MOST_DOTS = 60;

const day = (time) => new Date(time).toLocaleDateString([], { dateStyle: "medium" });

/** `points` are oldest first. The line begins at the rating before the first of them. */
export function ratingChart(points) {
  const ratings = [points[0].rating - points[0].change, ...points.map(({ rating }) => rating)];
  const [low, high] = [
    Math.floor(Math.min(...ratings) / 50) * 50,
    Math.floor(Math.max(...ratings) / 50) * 50 + 50,
  ];
  const x = (index) => LEFT + ((WIDTH - LEFT - EDGE) * index) / points.length;
  const y = (rating) => EDGE + ((HEIGHT - EDGE - BELOW) * (high - rating)) / (high - low);
  const level = (rating) => [
    h("line", { x1: LEFT, x2: WIDTH - EDGE, y1: y(rating), y2: y(rating) }),
    h("text", { x: LEFT - 6, y: y(rating) + 4, "text-anchor": "end" }, String(rating)),
  ];
  const dot = ({ rating, endTime }, index) =>
    h("circle", { cx: x(index + 1), cy: y(rating), r: 3.5 }, h("title", `${rating}, ${when(endTime)}`));
  const summary = `From ${ratings[0]} to ${ratings.at(-1)} in ${counted(points.length, "game")}`;
  return h(
    "svg.chart",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": summary },
    [low, (low + high) / 2, high].map(level),
    h("polyline", { points: ratings.map((rating, index) => `${x(index)},${y(rating)}`).join(" ") }),
    points.length <= MOST_DOTS && points.map(dot),
    h("text", { x: LEFT, y: HEIGHT - 6 }, day(points[0].endTime)),
    h("text", { x: WIDTH - EDGE, y: HEIGHT - 6, "text-anchor": "end" }, day(points.at(-1).endTime)),
  );
}
