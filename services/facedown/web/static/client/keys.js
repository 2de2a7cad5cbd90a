// Ed25519 by WebCrypto, which old browsers and pages on plain http lack. Keys are 32 bytes, in hex.

import { fromBase64Url, fromHex, randomBytes, toHex } from "./bytes.js";

const PKCS8_PREFIX = "302e020100300506032b657004220420"; // all of an Ed25519 key's DER but its bytes

const importPrivate = async (key) =>
  crypto.subtle.importKey("pkcs8", fromHex(PKCS8_PREFIX + key), "Ed25519", true, ["sign"]);

export const newPrivateKey = () => toHex(randomBytes(32));

export const hasEd25519 = await importPrivate(newPrivateKey()).then(Boolean, () => false);

/** "" if there is no private key, or this browser cannot sign with it. */
export async function publicKeyOf(privateKey) {
  if (!privateKey || !hasEd25519) return "";
  const { x } = await crypto.subtle.exportKey("jwk", await importPrivate(privateKey));
  return toHex(fromBase64Url(x));
}

export async function sign(privateKey, message) {
  return new Uint8Array(await crypto.subtle.sign("Ed25519", await importPrivate(privateKey), message));
}

export async function verify(publicKey, signature, message) {
  const key = await crypto.subtle.importKey("raw", fromHex(publicKey), "Ed25519", false, ["verify"]);
  return crypto.subtle.verify("Ed25519", key, signature, message);
}
