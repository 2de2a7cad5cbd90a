// Signing in at the host's provider, by OpenID Connect's code flow with PKCE.

import { fromBase64Url, joined, newId, randomBytes, sha256, toBase64Url } from "./bytes.js";
import { host } from "./host.js";
import { saveLogin, savedLogin } from "./storage.js";

const PATIENCE_MILLIS = 20_000;

const redirectUri = () => location.origin + location.pathname;

async function askProvider(url, init) {
  const answer = await fetch(url, { signal: AbortSignal.timeout(PATIENCE_MILLIS), ...init })
    .then((response) => response.status < 500 && response.json())
    .catch(() => false);
  if (!answer) throw new Error(`The sign-in provider cannot be reached at ${url}.`);
  return answer;
}

/** Leaves for the provider. `intent` is what `finishLogin` gives back when the browser returns. */
export async function beginLogin(intent) {
  const { issuer, clientId, scope } = host.signIn.outsideLogin;
  const provider = await askProvider(`${issuer.replace(/\/$/, "")}/.well-known/openid-configuration`);
  if (provider.issuer !== issuer || !/^https?:\/\//.test(provider.authorization_endpoint))
    throw new Error(`${issuer} does not describe itself as an OpenID provider of that name.`);
  const login = { intent, state: newId(), nonce: newId(), verifier: toBase64Url(randomBytes(32)) };
  saveLogin({ ...login, tokenEndpoint: provider.token_endpoint });
  const url = new URL(provider.authorization_endpoint);
  const query = {
    response_type: "code",
    client_id: clientId,
    redirect_uri: redirectUri(),
    scope,
    state: login.state,
    nonce: login.nonce,
    code_challenge: toBase64Url(sha256(joined(login.verifier))),
    code_challenge_method: "S256",
  };
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  location.assign(url);
}

export function isBackFromProvider() {
  const query = new URLSearchParams(location.search);
  return query.has("state") && (query.has("code") || query.has("error"));
}

/** Trades the code in the address for `{ jwt, intent }`, and takes it out of the address. */
export async function finishLogin() {
  const answer = Object.fromEntries(new URLSearchParams(location.search));
  const login = savedLogin();
  saveLogin(null);
  history.replaceState(null, "", `${location.pathname}#/player`);
  const { issuer, clientId } = host.signIn.outsideLogin ?? {};
  if (answer.state !== login?.state || (answer.iss ?? issuer) !== issuer)
    throw new Error("That sign-in was not begun in this tab. Try again.");
  if (answer.error) throw refusal(answer);
  const body = new URLSearchParams({
    grant_type: "authorization_code",
    code: answer.code,
    client_id: clientId,
    redirect_uri: redirectUri(),
    code_verifier: login.verifier,
  });
  const tokens = await askProvider(login.tokenEndpoint, { method: "POST", body });
  if (!tokens.id_token) throw refusal(tokens);
  if (claimsOf(tokens.id_token).nonce !== login.nonce)
    throw new Error("The provider's answer belongs to another sign-in. Try again.");
  return { jwt: tokens.id_token, intent: login.intent };
}

const refusal = ({ error = "it gave no ID token", error_description: why = error }) =>
  new Error(`The provider did not sign you in: ${why}`);

/** Unchecked: it is the host that checks the signature. */
const claimsOf = (jwt) => JSON.parse(new TextDecoder().decode(fromBase64Url(jwt.split(".")[1])));
