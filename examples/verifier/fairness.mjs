// The functions of docs/fairness.md, on Node's own crypto.

import { createHash, createHmac, createPublicKey, verify } from "node:crypto";

const ZERO = Buffer.of(0);
const IDENTITY = Buffer.from("01".padEnd(64, "0"), "hex");

export const fromHex = (hex) => Buffer.from(hex, "hex");

export const sha256 = (bytes) => createHash("sha256").update(bytes).digest();

function hmac(key, label, ...parts) {
  const message = Buffer.concat([Buffer.from(label), ZERO, ...parts]);
  return createHmac("sha256", key).update(message).digest();
}

function u32(number) {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(number);
  return bytes;
}

export const seedOf = (secret, entropies) =>
  hmac(secret, "seed", ...entropies.flatMap((entropy) => [Buffer.of(entropy.length), entropy]));

export const link = (secret, before, event) => hmac(secret, "chain", before, event);

export const textHash = (text, salt) =>
  sha256(Buffer.concat([Buffer.from("facedown text\0"), salt, Buffer.from(text)]));

export const headStatement = (table, seq, hash) =>
  Buffer.concat([Buffer.from(`facedown head\0${table}\0`), u32(seq), hash]);

export const moveStatement = (table, seat, askedHash, text) =>
  Buffer.concat([Buffer.from(`facedown move\0${table}\0${seat}\0`), askedHash, Buffer.from(text)]);

/** Under a sound key, the identity is the only R of small order that Node's crypto would take. */
export function isSigned(key, statement, signature) {
  if (signature.subarray(0, 32).equals(IDENTITY)) return false;
  const jwk = { kty: "OKP", crv: "Ed25519", x: key.toString("base64url") };
  return verify(null, statement, createPublicKey({ key: jwk, format: "jwk" }), signature);
}

export function* words(seed, purpose) {
  for (let i = 0; ; i++) {
    const block = hmac(seed, purpose, u32(i));
    for (let offset = 0; offset < block.length; offset += 4) yield block.readUInt32BE(offset);
  }
}

export function below(stream, n) {
  for (;;) {
    const word = stream.next().value;
    if (word < 2 ** 32 - (2 ** 32 % n)) return word % n;
  }
}

export function shuffled(items, stream) {
  const list = [...items];
  for (let i = list.length - 1; i > 0; i--) {
    const j = below(stream, i + 1);
    [list[i], list[j]] = [list[j], list[i]];
  }
  return list;
}
