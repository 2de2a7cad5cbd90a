// Tells a player who is looking elsewhere that the table waits: by the title, a sound or a notification.

import { preferences } from "../client/storage.js";

const NOTES = [660, 880]; // hertz
const NOTE_SECONDS = 0.15;

let audio;

/** A browser lets a page make sound only after a click or a key, so call this from one. */
export function allowSound() {
  if (!preferences().sound) return;
  audio ??= new AudioContext();
  audio.resume();
}

export function chime() {
  if (!audio) return;
  const gain = new GainNode(audio, { gain: 0.15 });
  gain.gain.exponentialRampToValueAtTime(0.001, audio.currentTime + 3 * NOTE_SECONDS);
  gain.connect(audio.destination);
  NOTES.forEach((frequency, index) => {
    const note = new OscillatorNode(audio, { frequency });
    note.connect(gain);
    note.start(audio.currentTime + index * NOTE_SECONDS);
    note.stop(audio.currentTime + (index + 1) * NOTE_SECONDS);
  });
}

/** Plain http has no notifications, and phones allow them only to a service worker. */
export const canNotify = () => isSecureContext && "Notification" in window && matchMedia("(hover)").matches;

export class Attention {
  #promptId;
  #notification;

  constructor(signal) {
    for (const kind of ["pointerup", "keydown"]) addEventListener(kind, allowSound, { signal });
    signal.addEventListener("abort", () => this.#notification?.close());
  }

  /** `prompt` is the one that waits for the player, if any, and `question` gives its words. */
  show(game, prompt, question) {
    document.title = `${prompt ? "● Your turn · " : ""}${game} · Facedown`;
    if (prompt?.id === this.#promptId) return;
    this.#promptId = prompt?.id;
    this.#notification?.close();
    if (!prompt || (!document.hidden && document.hasFocus())) return;
    const { sound, notification } = preferences();
    if (sound) chime();
    if (!notification || !canNotify() || Notification.permission !== "granted") return;
    this.#notification = new Notification(`Your turn at ${game}`, { body: question(), tag: prompt.id });
    this.#notification.onclick = () => window.focus();
  }
}
