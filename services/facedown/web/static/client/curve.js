// Which Ed25519 public keys bind their holder. WebCrypto also takes those under which anyone can sign.

import { fromHex, toHex } from "./bytes.js";

const P = 2n ** 255n - 19n;
const ORDER = 2n ** 252n + 27742317777372353535851937790883648493n;

const mod = (number) => ((number % P) + P) % P;

function power(base, exponent) {
  let result = 1n;
  for (const bit of exponent.toString(2)) result = mod(result * result * (bit === "1" ? base : 1n));
  return result;
}

const D = mod(-121665n * power(121666n, P - 2n));

/** A point (x / z, y / z) is [x, y, z, x y / z]. The formula also holds for a point and itself. */
function add([x1, y1, z1, t1], [x2, y2, z2, t2]) {
  const [e, h] = [x1 * y2 + y1 * x2, y1 * y2 + x1 * x2];
  const [c, d] = [mod(D * t1 * t2), z1 * z2];
  return [e * (d - c), (d + c) * h, (d - c) * (d + c), e * h].map(mod);
}

/** Whether the key, in hex, is the canonical encoding of a point whose order is the base point's. */
export function isSoundKey(key) {
  if (key.length !== 64) return false;
  const y = BigInt(`0x${toHex(fromHex(key).reverse())}`) % 2n ** 255n; // the sign of x does not matter
  const square = mod((y * y - 1n) * power(D * y * y + 1n, P - 2n));
  const root = power(square, (P + 3n) / 8n);
  const x = [root, mod(root * power(2n, (P - 1n) / 4n))].find((each) => mod(each * each) === square);
  if (y >= P || !x) return false; // x is 0 only at the points of order 1 and 2
  let sum = [0n, 1n, 1n, 0n];
  for (const bit of ORDER.toString(2)) {
    sum = add(sum, sum);
    if (bit === "1") sum = add(sum, [x, y, 1n, mod(x * y)]);
  }
  return sum[0] === 0n && sum[1] === sum[2];
}
