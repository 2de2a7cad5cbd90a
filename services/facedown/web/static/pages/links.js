// Links to give to other people and devices.

import { publicLink } from "../client/host.js";
import { attempt, openDialog, toast } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, copyable } from "../ui/widgets.js";
import { qrCode } from "./qr-code.js";

const LOOPBACK = /^https?:\/\/(localhost|127\.[\d.]+|\[::1\]|0\.0\.0\.0)[:/]/;

export const copyableLink = (label, route, ...tools) =>
  copyable(label, publicLink(route), () => toast("The link is copied."), ...tools);

export const loopbackWarning = () =>
  LOOPBACK.test(publicLink("")) &&
  h(
    "small",
    "This link works only on this computer. For others, start the host with --host and --public-url.",
  );

export function invitation(tableId) {
  const route = `#/table/${tableId}`;
  const showCode = async () => {
    const code = await qrCode(publicLink(route));
    openDialog("Scan to join", () => [code, loopbackWarning()]);
  };
  const scan = button("QR", () => attempt(showCode), "", { "aria-label": "QR code" });
  return [copyableLink("Invite link", route, scan), loopbackWarning()];
}
