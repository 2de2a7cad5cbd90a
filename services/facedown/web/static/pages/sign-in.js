// The ways to sign in: by a code, or at the host's provider.

import { host, loadHost } from "../client/host.js";
import { beginLogin, finishLogin } from "../client/openid.js";
import { currentPlayer, signIn } from "../client/player.js";
import { preferences } from "../client/storage.js";
import { confirmed, toast } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, field, form } from "../ui/widgets.js";

const LONGEST_LINK_CODE = 16; // letters and digits; a recovery code has more

export const providerName = () => host.signIn.outsideLogin.issuer.replace(/^\w+:\/\/|\/.*/g, "");

/** The route of the sign-in page, from which it returns to this one. */
export const signInRoute = () => `#/player?${new URLSearchParams({ then: location.hash })}`;

/** Where to go once signed in. It is always a route of this page. */
export const routeAfter = (query) => (query.get("then")?.startsWith("#/") ? query.get("then") : "#/");

export function signInForms({ query, once }) {
  const then = routeAfter(query);
  const byCode = ({ code }) =>
    once(async () => {
      const isLinkCode = code.replace(/[\s-]/g, "").length <= LONGEST_LINK_CODE;
      await signIn({ [isLinkCode ? "linkCode" : "recoveryCode"]: code.trim() });
      location.replace(then);
      toast(`You are signed in as ${currentPlayer().name}.`);
    });
  const input = h("input", {
    name: "code",
    value: query.get("code") ?? "",
    required: true,
    autocomplete: "one-time-code",
    autocapitalize: "characters",
    spellcheck: "false",
  });
  return [
    host.signIn.outsideLogin &&
      h(
        ".row",
        button(`Sign in with ${providerName()}`, () => once(() => beginLogin({ then })), ".primary"),
      ),
    form(
      ".row.joining.wide",
      byCode,
      field("Link code or recovery code", input),
      h("button", { type: "submit", class: { primary: query.has("code") } }, "Sign in"),
    ),
    h("small", "A device that is signed in makes a link code, on its page for your player."),
  ];
}

/** Finishes a sign-in at the provider, and sets the route. Returns what to do once that page is open. */
export async function returnFromProvider() {
  try {
    await loadHost();
    const { jwt, intent } = await finishLogin();
    const credential = { jwt, name: currentPlayer() ? "" : preferences().name.trim() };
    const guest = intent.link ? currentPlayer() : undefined;
    try {
      await signIn(credential, guest?.token);
    } catch (error) {
      if (!guest || error.retryable || error.reason === "WRONG_TOKEN") throw error;
      return () => offerAccountInstead(error, credential, guest);
    }
    history.replaceState(null, "", intent.then);
    return () => toast(`You are signed in as ${currentPlayer().name}.`);
  } catch (error) {
    return () => toast(error.message, true);
  }
}

function offerAccountInstead(refusal, credential, guest) {
  const consequence = `${refusal.message} You can use the account's own player here. The guest ${guest.name} is then signed out, and only its recovery code leads back to it.`;
  confirmed("Sign in as the account", consequence, async () => {
    await signIn(credential);
    location.hash = "#/";
  });
}
