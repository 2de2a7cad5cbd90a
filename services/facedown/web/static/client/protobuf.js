// Binary protobuf to and from the objects that its JSON form has, so that the page reads one shape.

import { fromBase64, toBase64 } from "./bytes.js";
import { ENUMS, MESSAGES } from "./messages.js";

const [VARINT, FIXED_64, SIZED] = [0, 1, 2];

/** The host has sent a field or value that this page's tables lack. */
export class UnknownField extends Error {}

const FROM_VARINT = {
  bool: (number) => number !== 0n,
  uint32: (number) => Number(BigInt.asUintN(32, number)),
  int32: (number) => Number(BigInt.asIntN(32, number)),
  sint32: (number) => Number((number >> 1n) ^ -(number & 1n)),
  uint64: (number) => String(number),
  int64: (number) => String(BigInt.asIntN(64, number)),
};

/** The messages that JSON writes as something other than their fields. */
const WELL_KNOWN = {
  "google.protobuf.Timestamp": ({ seconds = 0, nanos = 0 }) => {
    const fraction = `.${String(nanos).padStart(9, "0")}`.replace(/\.?(000)+$/, "");
    return new Date(seconds * 1000).toISOString().replace(".000", fraction);
  },
  "google.protobuf.Struct": ({ fields = {} }) => fields,
  "google.protobuf.ListValue": ({ values = [] }) => values,
  "google.protobuf.Value": (kind) => ("nullValue" in kind ? null : Object.values(kind)[0]),
};

class Reader {
  #at = 0;

  constructor(bytes) {
    this.bytes = bytes;
  }

  get isDone() {
    return this.#at >= this.bytes.length;
  }

  take(count) {
    if (this.#at + count > this.bytes.length) throw new RangeError("The message is cut short.");
    return this.bytes.subarray(this.#at, (this.#at += count));
  }

  varint() {
    let number = 0n;
    for (let shift = 0n; ; shift += 7n) {
      const [byte] = this.take(1);
      number |= BigInt(byte & 0x7f) << shift;
      if (byte < 0x80) return number;
    }
  }

  sized() {
    return this.take(Number(this.varint()));
  }
}

const wireType = (type) =>
  type in FROM_VARINT || type in ENUMS ? VARINT : type === "double" ? FIXED_64 : SIZED;

export function decode(type, bytes) {
  const found = new Map(); // each field's values, by its number
  for (const reader = new Reader(bytes); !reader.isDone;) {
    const tag = Number(reader.varint());
    const [number, , kind] = MESSAGES[type].find(([number]) => number === tag >>> 3) ?? [];
    if (!number) throw new UnknownField(`${type} has no field ${tag >>> 3}.`);
    const values = found.get(number) ?? found.set(number, []).get(number);
    if ((tag & 7) === wireType(kind)) values.push(read(kind, reader));
    else for (const packed = new Reader(reader.sized()); !packed.isDone;) values.push(read(kind, packed));
  }
  const message = {};
  for (const [number, name, kind, shape] of MESSAGES[type]) {
    const values = found.get(number);
    if (!values?.length) continue;
    if (shape === "list") message[name] = values;
    else if (shape === "map") message[name] = Object.fromEntries(values.map((each) => pair(kind, each)));
    else if (shape || values.at(-1) !== zeroOf(kind)) message[name] = values.at(-1);
  }
  return WELL_KNOWN[type] ? WELL_KNOWN[type](message) : message;
}

function read(type, reader) {
  if (type in MESSAGES) return decode(type, reader.sized());
  if (type in FROM_VARINT) return FROM_VARINT[type](reader.varint());
  if (type === "string") return new TextDecoder("utf-8", { ignoreBOM: true }).decode(reader.sized());
  if (type === "bytes") return toBase64(reader.sized());
  if (type === "double") return new DataView(reader.take(8).slice().buffer).getFloat64(0, true);
  const number = Number(reader.varint());
  const [, name] = ENUMS[type]?.find(([each]) => each === number) ?? [];
  if (!name) throw new UnknownField(`${type} has no value ${number}.`);
  return name;
}

const ZEROS = new Uint8Array(8);
const zeroOf = (type) => read(type, new Reader(ZEROS));

/** A map's entry, from which a key or value that is zero has been left out. */
function pair(type, entry) {
  return MESSAGES[type].map(([, name, kind]) => (name in entry ? entry[name] : zeroOf(kind)));
}

function varint(number) {
  return number < 0x80 ? [number] : [(number % 0x80) | 0x80, ...varint(Math.floor(number / 0x80))];
}

/** Writes what the page sends: messages, strings, bytes and uint32. */
export function encode(type, message) {
  const bytes = MESSAGES[type].flatMap(([number, name, kind]) =>
    [message[name] ?? []].flat().flatMap((value) => {
      if (kind === "uint32") return [...varint((number << 3) | VARINT), ...varint(value)];
      const content = contentOf(kind, value);
      return [...varint((number << 3) | SIZED), ...varint(content.length), ...content];
    }),
  );
  return Uint8Array.from(bytes);
}

function contentOf(type, value) {
  if (type === "string") return new TextEncoder().encode(value);
  return type === "bytes" ? fromBase64(value) : encode(type, value);
}
