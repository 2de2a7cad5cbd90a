// The part of the admin's page that shows how the webhooks' receivers fare.

import { call } from "../client/api.js";
import { newId } from "../client/bytes.js";
import { attempt, openDialog, toast } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button } from "../ui/widgets.js";
import { counted, when } from "../ui/words.js";
import { listSection, listing } from "./admin-lists.js";

/** Nothing, if the host has no receivers. */
export async function webhooksSection(token) {
  const { receivers = [] } = await call("WebhookService/ListWebhookReceivers", {}, token);
  const test = async (receiver) => {
    await call("WebhookService/SendTestWebhook", { receiver, requestId: newId() }, token);
    toast("A test message is on its way.");
  };
  const row = ({ name, origin, waiting = 0, failed = 0, givenUp = 0, deliveryTime, served }) =>
    h(
      "li",
      h(
        "div",
        h("b", name),
        h("p", `${waiting} waiting, ${failed} failed, ${givenUp} given up.`, !served && " No jobs serve it."),
        h("small", `${origin} · last delivery: ${deliveryTime ? when(deliveryTime) : "never"}`),
      ),
      failed > 0 && button("Failures", () => attempt(() => openFailures(name, token))),
      button("Send a test", () => attempt(() => test(name))),
    );
  return (
    receivers.length > 0 &&
    h("section.stacked", { "aria-label": "Webhooks" }, h("h2", "Webhooks"), h("ul.rows", receivers.map(row)))
  );
}

async function openFailures(receiver, token) {
  const failures = listing("WebhookService/ListWebhookFailures", { receiver }, "failures", token);
  const resend = (messageId) =>
    attempt(async () => {
      const { count = 0 } = await call("WebhookService/ResendWebhooks", { receiver, messageId }, token);
      toast(`${counted(count, "message")} will be sent again.`);
    });
  const row = ({ id, type, error, attempts, nextTime }) =>
    h(
      "li",
      { key: id },
      h(
        "div",
        h("p", h("b", type), `: ${error}`),
        h(
          "small",
          `${id} · ${counted(attempts, "attempt")} · ${nextTime ? `next on ${when(nextTime)}` : "given up"}`,
        ),
      ),
      button("Send again", () => resend(id)),
    );
  await failures.more();
  openDialog("Failed webhooks", ({ draw }) =>
    listSection(receiver, failures, draw, {
      row,
      empty: "They have all been delivered.",
      tools: button("Send all again", () => resend("")),
    }),
  );
}
