// A guest's recovery code: making one, and offering to.

import { newId } from "../client/bytes.js";
import { publicLink } from "../client/host.js";
import { callAsPlayer, currentPlayer } from "../client/player.js";
import { savePlayer, savedPlayer } from "../client/storage.js";
import { attempt, openDialog, toast } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, copyable, download } from "../ui/widgets.js";

const NOT_NOW_MILLIS = 3 * 86_400_000; // under the week after which Safari forgets

/** Ends any earlier code. It returns the dialog that shows the new one. */
export async function makeRecoveryCode() {
  const { recoveryCode } = await callAsPlayer("PlayerService/ReplaceRecoveryCode", { requestId: newId() });
  const note = `Your recovery code for ${publicLink("#/player")}\n\n${recoveryCode}\n`;
  const save = () => download("facedown-recovery-code.txt", [note], "text/plain");
  return openDialog("Your recovery code", () => [
    h("p", "Keep it somewhere safe: it is not shown again. Whoever has it can sign in as you."),
    h("p.code.long", recoveryCode),
    copyable("Recovery code", recoveryCode, () => toast("The code is copied."), button("Save", save)),
  ]);
}

export class RecoveryOffer {
  #changed;
  #isDue = false;

  constructor(changed) {
    this.#changed = changed;
  }

  /** Call it once the player has something to lose. If the host cannot be asked, there is no offer. */
  async check() {
    if (!currentPlayer() || Date.now() < savedPlayer().notBefore) return;
    const { details } = await callAsPlayer("PlayerService/GetPlayer", {}).catch(() => ({}));
    this.#set(Boolean(details) && !details.linked && !details.knowsRecoveryCode);
  }

  #set(isDue) {
    this.#isDue = isDue;
    this.#changed();
  }

  #make() {
    attempt(() => makeRecoveryCode().then(() => this.#set(false)));
  }

  /** For where there is no room for the notice. */
  button() {
    return this.#isDue && button("Get a recovery code", () => this.#make(), ".quiet");
  }

  notice() {
    const notNow = () => {
      savePlayer({ ...savedPlayer(), notBefore: Date.now() + NOT_NOW_MILLIS });
      this.#set(false);
    };
    return (
      this.#isDue &&
      h(
        ".notice.row.offer",
        h(
          "p",
          "If this browser forgets you, your seats and games are lost. A recovery code brings them back.",
        ),
        button("Get a recovery code", () => this.#make()),
        button("Not now", notNow, ".quiet"),
      )
    );
  }
}
