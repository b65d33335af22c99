import { expect } from 'vitest';

/**
 * For the examples whose launch cannot say all that must hold. Each takes the final buffers, the
 * launch's constants, and a function that runs it with other constants, and works in doubles.
 */

const sum = (values) => values.reduce((total, value) => total + value, 0);
const range = (length) => Array.from({ length }, (_, index) => index);
const share = (items, test) => items.filter(test).length / items.length;

function mandelbrot({ counts }, { width, height }) {
  const escape = (index) => {
    const re = -0.7453 + (((index % width) - width / 2) * 3.6) / width;
    const im = ((height / 2 - Math.floor(index / width)) * 3.6) / width;
    // In polar form, squaring doubles the angle.
    let [x, y, steps] = [0, 0, 0];
    for (; steps < 40 && Math.hypot(x, y) <= 2; steps++) {
      const [square, angle] = [x * x + y * y, 2 * Math.atan2(y, x)];
      [x, y] = [square * Math.cos(angle) + re, square * Math.sin(angle) + im];
    }
    return steps;
  };
  const sample = range(Math.floor(counts.values.length / 17)).map((at) => 17 * at);
  expect(share(sample, (at) => counts.values[at] !== escape(at))).toBeLessThan(0.001);
}

async function life({ board }, { width, height, moves }, runWith) {
  const living = ({ values }) => values.flatMap((cell, at) => (cell ? [at] : []));
  let cells = new Set(living((await runWith({ moves: 0 })).board));
  for (let generation = 0; generation < 4 * moves; generation++) {
    // Each living cell votes for the nine around it, itself included.
    const votes = new Map();
    for (const cell of cells) {
      for (let k = 0; k < 9; k++) {
        const row = (Math.floor(cell / width) + Math.floor(k / 3) + height - 1) % height;
        const near = row * width + ((cell + (k % 3) + width - 1) % width);
        votes.set(near, (votes.get(near) ?? 0) + 1);
      }
    }
    const next = [...votes].filter(([cell, n]) => n === 3 || (n === 4 && cells.has(cell)));
    cells = new Set(next.map(([cell]) => cell));
  }
  expect(cells.size).toBeGreaterThan(100);
  expect(living(board)).toEqual([...cells].sort((a, b) => a - b));
}

/** On a small plate the heat reaches the edges, and none of it may leave. */
async function heat(_, __, runWith) {
  const [before, after] = [await runWith({ n: 37, ticks: 0 }), await runWith({ n: 37 })];
  expect(sum(after.heat.values) / sum(before.heat.values)).toBeCloseTo(1, 5);
}

function primes(buffers, { n }) {
  const sieve = new Set(range(n).slice(2));
  for (const prime of sieve) for (let k = 2 * prime; k < n; k += prime) sieve.delete(k);
  expect(buffers.primes.values.toSorted((a, b) => a - b)).toEqual([...sieve]);
}

/** Threads that shared their random numbers would not spread as a binomial does. */
function monteCarlo({ estimates: { values }, hits }, { darts }) {
  const variance = sum(values.map((value) => (value - Math.PI) ** 2)) / values.length;
  expect(variance / ((Math.PI * (4 - Math.PI)) / darts)).toBeCloseTo(1, 1);
  expect(Math.round((sum(values) * darts) / 4)).toBe(hits.values[0]);
}

/** A few ticks, because close passes magnify rounding. */
async function nbody(_, { n, dt, soft }, runWith) {
  const ticks = 10;
  const { stars, speeds } = await runWith({ ticks: 0 });
  const [at, speed] = [stars.values, speeds.values];
  for (let tick = 0; tick < ticks; tick++) {
    for (let a = 0; a < 2 * n; a += 2) {
      for (let b = 0; b < a; b += 2) {
        const [dx, dy] = [at[b] - at[a], at[b + 1] - at[a + 1]];
        const kick = dt / n / Math.sqrt(dx * dx + dy * dy + soft * soft) ** 3;
        speed[a] += kick * dx;
        speed[b] -= kick * dx;
        speed[a + 1] += kick * dy;
        speed[b + 1] -= kick * dy;
      }
    }
    speed.forEach((value, index) => (at[index] += value * dt));
  }
  const { values } = (await runWith({ ticks })).stars;
  expect(Math.max(...values.map((value, index) => Math.abs(value - at[index])))).toBeLessThan(1e-4);
}

/** Walks each ray in small equal steps until it is inside a solid, with no distance function. */
function raymarch({ picture, depth }, { width, height, angle, zoom }) {
  const solidAt = (x, y, z) => {
    const square = x * x + y * y + z * z;
    const lifted = square + 1.2 * y + 0.36;
    if (square < 1) return 'ball';
    if ((lifted + 1.7 ** 2 - 0.25 ** 2) ** 2 < 4 * 1.7 ** 2 * (x * x + z * z)) return 'ring';
    return y < -1 ? 'floor' : undefined;
  };
  const tilt = Math.asin(0.28);
  const turned = ([x, y, z]) => {
    const [up, back] = [
      y * Math.cos(tilt) + z * Math.sin(tilt),
      z * Math.cos(tilt) - y * Math.sin(tilt),
    ];
    return [
      x * Math.cos(angle) + back * Math.sin(angle),
      up,
      back * Math.cos(angle) - x * Math.sin(angle),
    ];
  };
  const [ex, ey, ez] = turned([0, 0, 5]);
  const trace = (pixel) => {
    const toward = [
      (pixel % width) - width / 2,
      height / 2 - Math.floor(pixel / width),
      -zoom * height,
    ];
    const [dx, dy, dz] = turned(toward.map((part) => part / Math.hypot(...toward)));
    for (let far = 0; far < 30; far += 0.01) {
      const solid = solidAt(ex + dx * far, ey + dy * far, ez + dz * far);
      if (solid) return { solid, far };
    }
    return { solid: 'sky', far: 30 };
  };
  const LOOKS = {
    ball: ([red, green]) => red > green + 20,
    ring: ([red, green]) => green > red + 40,
    floor: ([red, green, blue]) => red <= green && green <= blue,
    sky: ([red, , blue]) => blue > 240 && red < 170,
  };
  const rays = range(Math.floor((width * height) / 83)).map((at) => ({
    pixel: 83 * at,
    ...trace(83 * at),
  }));
  expect(new Set(rays.map(({ solid }) => solid)).size).toBe(4);
  const agrees = ({ pixel, solid, far }) =>
    Math.abs(depth.values[pixel] - far) < 0.04 &&
    LOOKS[solid](picture.values.slice(4 * pixel, 4 * pixel + 3));
  expect(share(rays, agrees)).toBeGreaterThan(0.99);
}

export const REFERENCES = {
  mandelbrot,
  life,
  heat,
  primes,
  'monte-carlo': monteCarlo,
  nbody,
  raymarch,
};
